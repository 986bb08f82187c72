/* perf_data.c: the reader of perf.data. */
#include "collapse/reader.h"

static bool read_perf_data(struct fg_input *input, struct fg_profile *profile,
                           struct fg_error *error)
{
    (void)input, (void)profile;
    return fg_fail(error, "it is a perf.data; convert it with perf script");
}

static bool probe_perf_data(struct fg_text head)
{
    return fg_text_starts(head, "PERFILE2") || fg_text_starts(head, "2ELIFREP");
}

const struct fg_reader fg_perf_data_reader = {
    .name = "perf", .probe = probe_perf_data, .read = read_perf_data, .has_samples = true};
