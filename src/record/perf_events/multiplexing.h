/* multiplexing.h: when there are more hardware events than counters, the events take turns. */
#ifndef FG_PERF_EVENTS_MULTIPLEXING_H
#define FG_PERF_EVENTS_MULTIPLEXING_H

#include "record/perf_events/targets.h"

/* Whether a counter is free for each of `extra` while the plan's events are running. */
bool fg_has_spare_counters(const struct fg_plan *plan, const struct perf_event_attr *extra,
                           size_t extra_count);

/* Notes each event that was sampled for only a part of the time, or on only some of the CPUs. */
void fg_note_partial_events(const struct fg_targets *targets, struct fg_profile *description);

#endif
