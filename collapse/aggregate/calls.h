/* calls.h: timed calls, and what ran and waited within them.
 *
 * A call is reported as it ends, so its thread's samples and waits are held until then. */
#ifndef FG_AGGREGATE_CALLS_H
#define FG_AGGREGATE_CALLS_H

#include "base/map.h"
#include "collapse/aggregate/sums.h"

/* A zeroed set is empty. */
struct fg_calls {
    struct fg_map held;  /* by tid */
    struct fg_map times; /* at which the recent calls began */
};

/* Whether the sample, or the wait, counts only as a part of its call. */
static inline bool fg_is_within_call(const struct fg_read_options *options,
                                     const struct fg_event *sample)
{
    return sample->traits & FG_IS_NESTED && options->measure == FG_MEASURE_WALL;
}

/* `weight` is that of all the occurrences that the sample stands for. */
void fg_calls_hold(struct fg_calls *calls, const struct fg_event *sample, fg_stack_id stack,
                   uint64_t weight);

/* Takes a call, whose stack ends with its function. */
void fg_calls_add(struct fg_calls *calls, struct fg_sums *sums, const struct fg_event *call,
                  fg_stack_id stack);

void fg_calls_forget(struct fg_calls *calls, int32_t tid);
void fg_calls_free(struct fg_calls *calls);

#endif
