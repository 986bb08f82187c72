/* sums.h: the weights of stacks as they are counted, and the span of time that they cover. */
#ifndef FG_AGGREGATE_SUMS_H
#define FG_AGGREGATE_SUMS_H

#include "collapse/options.h"
#include "process/event.h"

#define FG_NO_TIME UINT64_MAX

struct fg_sums {
    struct fg_profile *profile;
    const struct fg_read_options *options;
    bool has_started;
    uint64_t start, end; /* on the recording's clock */
    uint64_t untimed;    /* samples that the timeline lacks */
};

/* Notes that the recording was running at that time, and returns it as counted from the start. */
uint64_t fg_sums_see_time(struct fg_sums *sums, uint64_t time);

/* The same for an event. One without a time is at 0. */
static inline uint64_t fg_sums_see_event(struct fg_sums *sums, const struct fg_event *event)
{
    return event->fields & FG_HAS_TIME ? fg_sums_see_time(sums, event->time) : 0;
}

/* Adds `count` occurrences of that total weight. `time` counts from the start, or is FG_NO_TIME.
 * A `tid` below 1 is unknown. */
void fg_sums_add(struct fg_sums *sums, fg_stack_id stack, int32_t tid, uint64_t time,
                 uint64_t weight, uint64_t count);

#endif
