/* waits.h: pairing each thread's switch off a CPU with its switch back. Calls come in time order.
 */
#ifndef FG_WAITS_H
#define FG_WAITS_H

#include "base/map.h"
#include "profile/stacks.h"

struct fg_wait {
    uint64_t start, end;
    fg_stack_id stack;
    bool has_frames; /* otherwise the stack is just the thread */
};

struct fg_waiter;

/* A zeroed set is empty. */
struct fg_waits {
    struct fg_map by_tid; /* to the index in `threads`, plus one */
    FG_VECTOR(struct fg_waiter) threads;
};

/* Notes the stack of a sample that was taken as the thread was about to leave its CPU. */
void fg_waits_prepare(struct fg_waits *waits, int32_t tid, fg_stack_id stack);

/* Begins a wait, on the prepared stack or else on `thread`. */
void fg_waits_begin(struct fg_waits *waits, int32_t tid, uint64_t time, fg_stack_id thread);

/* Ends the thread's wait, and tells whether it had one. */
bool fg_waits_end(struct fg_waits *waits, int32_t tid, uint64_t time, struct fg_wait *wait);

/* An exiting thread leaves its CPU for good, and that is no wait. */
void fg_waits_exit(struct fg_waits *waits, int32_t tid);

/* A new thread inherits nothing from an earlier one with its tid. */
void fg_waits_fork(struct fg_waits *waits, int32_t tid);

/* Drops every open wait: when records were lost, its end may have been among them. */
void fg_waits_forget(struct fg_waits *waits);

/* Ends each open wait in turn, from `*position`, which starts at 0. */
bool fg_waits_end_next(struct fg_waits *waits, size_t *position, uint64_t time,
                       struct fg_wait *wait);

void fg_waits_free(struct fg_waits *waits);

#endif
