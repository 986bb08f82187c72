#include "record/part.h"

#include "record/origin.h"

#include <assert.h>

enum { MIN_MEMORY_TO_FINISH = 8 << 20 };

static bool wants_stack(struct fg_sink *sink, const struct fg_event *sample)
{
    const struct fg_part *part = (const struct fg_part *)sink;
    struct fg_sink *aggregator = part->config.aggregator;
    return part->writer || aggregator->ops->wants_stack(aggregator, sample);
}

static void take(struct fg_sink *sink, const struct fg_event *event)
{
    struct fg_part *part = (struct fg_part *)sink;
    fg_recording_count(&part->recording, event);
    part->config.aggregator->ops->take(part->config.aggregator, event);
    if (part->writer) {
        struct fg_sink *writer = fg_perf_writer_sink(part->writer);
        writer->ops->take(writer, event);
    }
}

struct fg_part *fg_part_open(struct fg_part_config config, const struct fg_source_context *context,
                             struct fg_error *error)
{
    static const struct fg_sink_ops ops = {.wants_stack = wants_stack, .take = take};
    assert(config.aggregator->ops->snapshot);
    struct fg_perf_writer *writer = NULL;
    if (config.data && !(writer = fg_perf_writer_open(config.data, &context->sampled,
                                                      fg_buffer_text(&context->tracing_data),
                                                      !context->options->is_uncompressed, error)))
        return NULL;
    struct fg_part *part = FG_NEW(struct fg_part, 1);
    *part = (struct fg_part){.sink = {&ops}, .config = config, .writer = writer};
    fg_profile_init(&part->recording.description);
    return part;
}

void fg_part_begin(struct fg_part *part, struct fg_pipeline *pipeline, uint64_t start_time)
{
    struct fg_recording *recording = &part->recording;
    recording->defaults = pipeline->recording.defaults;
    recording->has_switches = pipeline->recording.has_switches;
    recording->has_clock = pipeline->recording.has_clock;
    recording->start_time = start_time;
    recording->time_of_day = fg_read_time_of_day();
    part->last_checkpoint = fg_now();
    fg_part_describe(part, &pipeline->recording.description);
    part->config.aggregator->ops->begin(part->config.aggregator, recording, &pipeline->symbolizer);
    if (part->writer) {
        struct fg_sink *writer = fg_perf_writer_sink(part->writer);
        writer->ops->begin(writer, recording, &pipeline->symbolizer);
    }
}

void fg_part_describe(struct fg_part *part, const struct fg_profile *description)
{
    fg_profile_free(&part->recording.description);
    fg_profile_init(&part->recording.description);
    fg_profile_copy_description(&part->recording.description, description);
}

/* Finishing takes a snapshot, and drawing it takes several times as much again. */
bool fg_part_has_memory_to_finish(const struct fg_part *part)
{
    size_t size = part->config.aggregator->ops->snapshot_size(part->config.aggregator);
    return fg_memory_has_room(MIN_MEMORY_TO_FINISH + (fg_part_is_saved(part) ? 2 : 8) * size);
}

bool fg_part_snapshot(struct fg_part *part, struct fg_profile *profile, struct fg_error *error)
{
    struct fg_sink *aggregator = part->config.aggregator;
    return aggregator->ops->snapshot(aggregator, profile, error) &&
           fg_profile_check(profile, error);
}

bool fg_part_finish(struct fg_part *part, struct fg_profile *profile, struct fg_error *error)
{
    if (fg_part_snapshot(part, profile, error))
        return !fg_part_is_saved(part) || fg_perf_writer_finish(part->writer, error);
    if (!part->recording.samples || !fg_part_is_saved(part))
        return false;
    /* The first of several events may never have fired, and is then no use as the default. */
    fg_profile_note(profile, FG_HINT, "%s", error->message);
    part->recording.defaults.event = NULL;
    return fg_perf_writer_finish(part->writer, error);
}

void fg_part_free(struct fg_part *part)
{
    if (!part)
        return;
    fg_perf_writer_free(part->writer);
    fg_profile_free(&part->recording.description);
    free(part);
}
