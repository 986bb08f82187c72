/* duplicates.h: dropping the samples of an event that a thread has twice.
 *
 * A thread that starts while fgraph attaches can both inherit an event and have it opened. The
 * first copy that reports is kept. */
#ifndef FG_PERF_EVENTS_DUPLICATES_H
#define FG_PERF_EVENTS_DUPLICATES_H

#include "perf/record.h"
#include "process/event.h"

/* A zeroed set is empty. */
struct fg_duplicates {
    struct fg_map threads; /* by tid: a map from an evsel and a CPU to the id that is kept */
};

/* Must see every event, in order. Returns true for one to drop. */
bool fg_duplicates_check(struct fg_duplicates *duplicates, const struct fg_perf_record *record,
                         const struct fg_event *event);

void fg_duplicates_forget_thread(struct fg_duplicates *duplicates, int32_t tid);
void fg_duplicates_free(struct fg_duplicates *duplicates);

#endif
