/* deep_stacks.h: completing a stack that goes on past its copy, from the thread's memory.
 *
 * That can only be read between samples, and the thread may have moved on. So a stack is completed
 * only if the reads before and after its sample give the same callers, as the last few reads did
 * too, and the thread's recent samples were all deeper than the end of the copy.
 *
 * The kernel also ends a copy at a page that was never touched, as in a large buffer. Reading such
 * a page maps the shared zero page, which costs the process nothing and lets later copies get past.
 */
#ifndef FG_PERF_EVENTS_DEEP_STACKS_H
#define FG_PERF_EVENTS_DEEP_STACKS_H

#include "base/stack_memory.h"
#include "perf/record.h"
#include "process/pipeline.h"

/* A zeroed one is ready. */
struct fg_deep_stacks {
    bool keeps_to_copy;    /* the user chose its size, so memory is read only to fill holes */
    struct fg_map threads; /* by tid: those that have had a truncated stack */
    struct fg_stack_mappings mappings;
    size_t bytes_held;
    struct fg_buffer joined;
    struct fg_raw_frames frames[2]; /* by the read before, and by the one after */
    uint64_t completed;
};

/* Takes each unwound sample, and may give it a longer stack, which is valid until the next call. */
void fg_deep_stacks_take(struct fg_deep_stacks *deep, struct fg_pipeline *pipeline,
                         const struct fg_perf_record *record, struct fg_event *sample);

/* Call it before taking samples that are newer than the latest reads. */
void fg_deep_stacks_advance(struct fg_deep_stacks *deep);

void fg_deep_stacks_forget_thread(struct fg_deep_stacks *deep, int32_t tid);
void fg_deep_stacks_free(struct fg_deep_stacks *deep);

#endif
