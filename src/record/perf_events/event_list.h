/* event_list.h: events as perf record -e spells them. */
#ifndef FG_PERF_EVENTS_EVENT_LIST_H
#define FG_PERF_EVENTS_EVENT_LIST_H

#include "record/perf_events/plan.h"

/* Adds the events of a list such as "cycles:u,sched:sched_switch". */
bool fg_plan_add_event_list(struct fg_plan *plan, const char *list, struct fg_error *error);

#endif
