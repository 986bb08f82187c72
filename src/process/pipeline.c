#include "process/pipeline.h"

#include <assert.h>

bool fg_pipeline_init(struct fg_pipeline *pipeline, const struct fg_symbol_options *options,
                      struct fg_error *error)
{
    *pipeline = (struct fg_pipeline){
        /* A recording that names no architecture is most likely from a machine like this one. */
        .unwinder = {.arch = fg_arch_native(), .dsos = &pipeline->dsos},
        .symbolizer = {.dsos = &pipeline->dsos},
    };
    fg_profile_init(&pipeline->recording.description);
    fg_processes_init(&pipeline->processes, &pipeline->dsos);
    return fg_dsos_init(&pipeline->dsos, options, error);
}

void fg_pipeline_free(struct fg_pipeline *pipeline)
{
    fg_processes_free(&pipeline->processes);
    fg_symbolizer_free(&pipeline->symbolizer);
    fg_unwinder_free(&pipeline->unwinder);
    fg_dsos_free(&pipeline->dsos);
    fg_profile_free(&pipeline->recording.description);
    free(pipeline->recording.defaults.event);
    free(pipeline->sinks.items);
}

void fg_pipeline_add_sink(struct fg_pipeline *pipeline, struct fg_sink *sink)
{
    assert(!pipeline->has_begun || !sink->ops->begin);
    fg_vector_push(&pipeline->sinks, sink);
}

void fg_pipeline_remove_last_sink(struct fg_pipeline *pipeline)
{
    pipeline->sinks.count--;
}

void fg_pipeline_begin(struct fg_pipeline *pipeline)
{
    assert(!pipeline->has_begun);
    pipeline->has_begun = true;
    for (size_t i = 0; i < pipeline->sinks.count; i++) {
        struct fg_sink *sink = pipeline->sinks.items[i];
        if (sink->ops->begin)
            sink->ops->begin(sink, &pipeline->recording, &pipeline->symbolizer);
    }
}

void fg_pipeline_reap(struct fg_pipeline *pipeline, uint64_t now)
{
    for (struct fg_event event; fg_processes_reap(&pipeline->processes, now, &event);)
        fg_pipeline_deliver(pipeline, &event);
}

/* Reaping comes second, so that a late event of an exited thread still finds the thread. It waits
 * for an event of a real thread, whose process it then cannot free. */
void fg_pipeline_prepare(struct fg_pipeline *pipeline, struct fg_event *event)
{
    fg_processes_update(&pipeline->processes, event);
    if (!pipeline->keeps_exited && event->pid > 0 && event->tid > 0)
        fg_pipeline_reap(pipeline, event->time);
}

bool fg_pipeline_wants_stack(struct fg_pipeline *pipeline, const struct fg_event *sample)
{
    for (size_t i = 0; i < pipeline->sinks.count; i++) {
        struct fg_sink *sink = pipeline->sinks.items[i];
        if (sink->ops->wants_stack && sink->ops->wants_stack(sink, sample))
            return true;
    }
    return false;
}

void fg_pipeline_deliver(struct fg_pipeline *pipeline, const struct fg_event *event)
{
    assert(pipeline->has_begun);
    fg_recording_count(&pipeline->recording, event);
    for (size_t i = 0; i < pipeline->sinks.count; i++)
        pipeline->sinks.items[i]->ops->take(pipeline->sinks.items[i], event);
}

void fg_pipeline_emit(struct fg_pipeline *pipeline, struct fg_event *event)
{
    fg_pipeline_prepare(pipeline, event);
    fg_pipeline_deliver(pipeline, event);
}
