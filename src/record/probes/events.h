/* events.h: the events uprobe:[FILE:]FUNCTION, usdt:[[FILE:]PROVIDER:]NAME and kprobe:FUNCTION. */
#ifndef FG_PROBES_EVENTS_H
#define FG_PROBES_EVENTS_H

#include "record/perf_events/plan.h"

/* Whether the text starts with one. */
bool fg_is_probe_event(struct fg_text text);

/* Removes and returns the first event of a list. A comma within brackets is part of its name. */
struct fg_text fg_take_probe_event(struct fg_text *list);

/* Defines the event's probes in the plan. `id` is the config of their tracepoint's event. */
bool fg_define_probe_event(struct fg_plan *plan, struct fg_text event, uint64_t *id,
                           struct fg_error *error);

#endif
