/* event_terms.h: the terms between an event's slashes, as in cpu/event=0x3c,period=100000/. */
#ifndef FG_PERF_EVENTS_EVENT_TERMS_H
#define FG_PERF_EVENTS_EVENT_TERMS_H

#include "record/perf_events/pmu.h"

/* Removes and returns the first item of a list of events or terms. A comma within slashes, braces
 * or quotes does not end it. */
struct fg_text fg_event_list_take(struct fg_text *list);

/* Applies each term to `attr`, or fails. `pmu` is NULL for an event that is given by its name.
 * `name` is set if there is a name term. */
bool fg_event_terms_apply(struct fg_text terms, const struct fg_pmu *pmu,
                          struct perf_event_attr *attr, struct fg_text *name,
                          struct fg_error *error);

#endif
