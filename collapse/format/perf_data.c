/* perf_data.c: the reader of perf.data, which runs its events through a pipeline. */
#include "collapse/aggregate/profile_sink.h"
#include "collapse/format/reader.h"
#include "perf/reader.h"

static bool run(struct fg_source *source, const struct fg_recording *recording,
                struct fg_sink *sink, struct fg_profile *profile, struct fg_error *error)
{
    if (!source->ops->open(source, error))
        return false;
    while (source->ops->poll(source))
        ;
    if (!source->ops->stop(source, error))
        return false;
    bool done = sink->ops->snapshot(sink, profile, error);
    if (!done && !recording->samples)
        source->ops->explain_no_samples(source, error);
    return done;
}

static bool read_perf_data(struct fg_input *input, struct fg_profile *profile,
                           struct fg_error *error)
{
    const struct fg_read_options *options = input->options;
    struct fg_pipeline pipeline;
    bool is_ready = fg_pipeline_init(&pipeline, &options->naming, error);
    fg_symbolizer_preload(&pipeline.symbolizer, FG_MAX(options->jobs, 1) - 1);
    struct fg_sink *sink = fg_profile_sink_new(options);
    fg_pipeline_add_sink(&pipeline, sink);
    struct fg_source *source =
        fg_perf_reader_new(&pipeline, input->stream, input->directory, options->jobs);
    bool done = is_ready && run(source, &pipeline.recording, sink, profile, error);
    source->ops->free(source);
    fg_profile_sink_free(sink);
    fg_pipeline_free(&pipeline);
    return done;
}

static bool probe_perf_data(struct fg_text head)
{
    return fg_text_starts(head, "PERFILE2") || fg_text_starts(head, "2ELIFREP");
}

const struct fg_reader fg_perf_data_reader = {
    .name = "perf",
    .probe = probe_perf_data,
    .read = read_perf_data,
    .has_samples = true,
};
