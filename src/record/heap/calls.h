/* calls.h: pairing the probes on an allocator's entry and return into one event for each block. */
#ifndef FG_HEAP_CALLS_H
#define FG_HEAP_CALLS_H

#include "process/pipeline.h"
#include "record/heap/probes.h"

struct fg_allocator_call;

/* A zeroed one needs only its first two fields. */
struct fg_allocator_calls {
    struct fg_pipeline *pipeline;
    bool tracks_frees;
    struct fg_map by_tid;                           /* each thread's call in progress */
    FG_VECTOR(struct fg_allocator_call *) resizing; /* those that may be calls of realloc */
    uint64_t without_address;                       /* blocks whose address could not be read */
};

/* Whether the entry to an allocator is its thread's outermost, and so needs a stack. */
bool fg_allocator_calls_is_outermost(const struct fg_allocator_calls *calls,
                                     const struct fg_event *entry);

/* Takes a prepared sample of a probe, and delivers any events that it completes. `stack` is the
 * sample's copy of its stack. */
void fg_allocator_calls_take_probe(struct fg_allocator_calls *calls, enum fg_probe_kind kind,
                                   const struct fg_event *sample, struct fg_cursor stack);

/* Takes any other event. */
void fg_allocator_calls_take_event(struct fg_allocator_calls *calls, const struct fg_event *event);

void fg_allocator_calls_free(struct fg_allocator_calls *calls);

#endif
