/* reader.h: what an input format provides. A new format is one file, and one row in collapse.c. */
#ifndef FG_FORMAT_READER_H
#define FG_FORMAT_READER_H

#include "collapse/options.h"
#include "profile/profile.h"

struct fg_input {
    struct fg_stream *stream;
    const char *directory; /* set if the source is the `data` file in perf's output directory */
    struct fg_text head;   /* what the probe saw; good until the source is used */
    const struct fg_read_options *options;
    /* A copy, in which a reader of sums clears each choice that it has made itself. */
    struct fg_read_options unmet;
    bool marks_threads; /* as its reader does, unless the reader finds otherwise */
};

struct fg_reader {
    const char *name;
    /* Tells whether this is the format. `head` is the input's start, and if it is text, ends with
     * a whole line. */
    bool (*probe)(struct fg_text head);
    /* Fills an empty profile. */
    bool (*read)(struct fg_input *input, struct fg_profile *profile, struct fg_error *error);
    /* The format lists single samples, and the reader chooses among them with a aggregator. For
     * other formats the choosing is done afterwards, as far as it can be. */
    bool has_samples;
    /* The probe looks for a mark that other text does not have. It is asked before those that
     * guess, and its head may end within a line. */
    bool has_signature;
    /* The reader tells threads from functions, so a first frame is not taken for a thread. */
    bool marks_threads;
};

/* Whether a reader of sums is to fill the timeline too. */
static inline bool fg_wants_timeline(const struct fg_read_options *options, bool timed)
{
    return timed ? options->keep_timeline || options->window.given : options->keep_order;
}

extern const struct fg_reader fg_perf_data_reader;
extern const struct fg_reader fg_svg_reader;
extern const struct fg_reader fg_pprof_reader;
extern const struct fg_reader fg_speedscope_reader;
extern const struct fg_reader fg_cpuprofile_reader;
extern const struct fg_reader fg_bpftrace_reader;
extern const struct fg_reader fg_bcc_reader;
extern const struct fg_reader fg_dtrace_reader;
extern const struct fg_reader fg_systemtap_reader;
extern const struct fg_reader fg_jstack_reader;
extern const struct fg_reader fg_gdb_reader;
extern const struct fg_reader fg_perf_script_reader;
extern const struct fg_reader fg_values_reader;
extern const struct fg_reader fg_folded_diff_reader;
extern const struct fg_reader fg_folded_reader;

#endif
