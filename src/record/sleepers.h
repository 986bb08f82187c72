/* sleepers.h: the threads that were already waiting when the recording began, and so may never
 * be heard of. Their stacks are read from /proc, which does not disturb them. */
#ifndef FG_SLEEPERS_H
#define FG_SLEEPERS_H

#include "record/outlet.h"

struct fg_sleeper;

/* A zeroed set is empty. */
struct fg_sleepers {
    FG_VECTOR(struct fg_sleeper) list;
    struct fg_map kernel_functions; /* from the hash of a name to its address */
};

/* Notes the thread if it is asleep. Its process must have been sent, and its events be enabled. */
void fg_sleepers_look_at(struct fg_sleepers *sleepers, struct fg_consumer *consumer, int32_t pid,
                         int32_t tid);

/* Begins a wait at `start` for each that has no switch among `records`, which were taken since. */
void fg_sleepers_send(const struct fg_sleepers *sleepers, struct fg_outlet *outlet, uint64_t start,
                      struct fg_text records, const struct fg_perf_events *events);

void fg_sleepers_free(struct fg_sleepers *sleepers);

#endif
