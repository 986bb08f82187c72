/* pipeline.h: the one way from sources to sinks.
 *
 *     source -> fg_pipeline_prepare -> unwind, if a sink wants the stack -> fg_pipeline_deliver ->
 * sinks
 *
 * It owns what all of them share: the processes, their DSOs, the unwinder and the symbolizer. */
#ifndef FG_PROCESS_PIPELINE_H
#define FG_PROCESS_PIPELINE_H

#include "process/processes.h"
#include "process/sink.h"

struct fg_pipeline {
    struct fg_recording recording;
    struct fg_dsos dsos;
    struct fg_processes processes;
    struct fg_unwinder unwinder;
    struct fg_symbolizer symbolizer;
    FG_VECTOR(struct fg_sink *) sinks; /* borrowed */
    bool keeps_exited; /* samples can come long after their threads' exit, so nothing is reaped */
    bool has_begun;
};

/* The pipeline must not move, and must be freed even if this fails. */
bool fg_pipeline_init(struct fg_pipeline *pipeline, const struct fg_symbol_options *options,
                      struct fg_error *error);
void fg_pipeline_free(struct fg_pipeline *pipeline);

/* Sinks take each event in the order in which they were added, which for one that has a `begin`
 * must be before the first. */
void fg_pipeline_add_sink(struct fg_pipeline *pipeline, struct fg_sink *sink);
void fg_pipeline_remove_last_sink(struct fg_pipeline *pipeline);

/* Tells the sinks about the recording. It comes once, before any event. */
void fg_pipeline_begin(struct fg_pipeline *pipeline);

/* Updates the processes, and gives the event its `process` and `comm`. Those are valid until the
 * next event is prepared. */
void fg_pipeline_prepare(struct fg_pipeline *pipeline, struct fg_event *event);

/* These two take a prepared event. */
bool fg_pipeline_wants_stack(struct fg_pipeline *pipeline, const struct fg_event *sample);
void fg_pipeline_deliver(struct fg_pipeline *pipeline, const struct fg_event *event);

/* Frees the threads that exited long enough ago. Preparing an event does so too. */
void fg_pipeline_reap(struct fg_pipeline *pipeline, uint64_t now);

/* Prepares and delivers an event that needs no unwinding. */
void fg_pipeline_emit(struct fg_pipeline *pipeline, struct fg_event *event);

#endif
