/* waits.h: pairs each thread's switch-out with its next switch-in. Calls come in time order. */
#ifndef FG_AGGREGATE_WAITS_H
#define FG_AGGREGATE_WAITS_H

#include "base/map.h"
#include "profile/stacks.h"

struct fg_wait {
    uint64_t start, end;
    fg_stack_id stack;
    int32_t tid;
    bool has_frames; /* otherwise the stack is just the thread */
    bool is_preempted;
};

struct fg_waiter;

/* A zeroed set is empty. */
struct fg_waits {
    struct fg_map by_tid; /* to the index in `threads`, plus one */
    FG_VECTOR(struct fg_waiter) threads;
    FG_VECTOR(struct fg_wait) ended; /* from `taken` on, those not yet taken */
    size_t taken;
    uint64_t unpaired; /* waits that were dropped, since their end is not known */
};

/* Notes the stack of a sample that was taken as the thread was about to leave its CPU. */
void fg_waits_prepare(struct fg_waits *waits, int32_t tid, fg_stack_id stack);

/* Begins a wait, on the prepared stack or else on `thread`. */
void fg_waits_begin(struct fg_waits *waits, int32_t tid, uint64_t time, fg_stack_id thread,
                    bool is_preempted);
void fg_waits_end(struct fg_waits *waits, int32_t tid, uint64_t time);
void fg_waits_end_all(struct fg_waits *waits, uint64_t time);

/* Marks the thread as exiting, so that its final switch-out does not count as a wait. */
void fg_waits_exit(struct fg_waits *waits, int32_t tid);

/* Drops the thread and its open wait, when it has exited or its tid is reused. */
void fg_waits_forget(struct fg_waits *waits, int32_t tid);

/* Cancels every open wait, and keeps their stacks prepared. */
void fg_waits_cancel(struct fg_waits *waits);

/* Records were lost after `since`, and may have ended any wait that was open then. */
void fg_waits_lose(struct fg_waits *waits, uint64_t since);

/* Pops a wait that ended long enough before `now` that no lost-record report can affect it. */
bool fg_waits_take(struct fg_waits *waits, uint64_t now, struct fg_wait *wait);

void fg_waits_copy(struct fg_waits *copy, const struct fg_waits *waits);
void fg_waits_free(struct fg_waits *waits);

#endif
