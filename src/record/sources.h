/* sources.h: the sources that record running programs, and what the session gives them. */
#ifndef FG_RECORD_SOURCES_H
#define FG_RECORD_SOURCES_H

#include "perf/evlist.h"
#include "process/pins.h"
#include "process/pipeline.h"
#include "process/source.h"
#include "record/child.h"
#include "runtime/tracker.h"

struct fg_source_context {
    const struct fg_record_options *options;
    const struct fg_child *child;
    unsigned jobs;
    struct fg_pipeline *pipeline;
    struct fg_pins *pins;
    struct fg_runtime_tracker *runtimes;

    /* A source fills these in as it opens: an evsel for each name that its samples will have, and
     * the formats of any tracepoints among them. */
    struct fg_evlist sampled;
    struct fg_buffer tracing_data;
};

/* Samples of perf events, and the context switches that time waits. */
struct fg_source *fg_sampling_source_new(struct fg_source_context *context);

/* Waits, timed calls or blocks, as BPF chooses them. Returns NULL if it cannot be loaded. */
struct fg_source *fg_bpf_source_new(struct fg_source_context *context, struct fg_error *error);

/* One sample for each block from malloc and its relatives. */
struct fg_source *fg_heap_source_new(struct fg_source_context *context);

/* The same, from a library that is preloaded into the command. Returns NULL where probes
 * must do it. */
struct fg_source *fg_preload_source_new(struct fg_source_context *context);

#endif
