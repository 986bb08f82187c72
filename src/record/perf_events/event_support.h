/* event_support.h: finding out, by trial, in what form and on which CPUs an event can be opened. */
#ifndef FG_PERF_EVENTS_EVENT_SUPPORT_H
#define FG_PERF_EVENTS_EVENT_SUPPORT_H

#include "perf/evlist.h"
#include "record/perf_events/cores.h"

/* Limits the evsel to the core types that have its event. With `wants_max_precision`, which is :P,
 * it gets the highest precise_ip that all of those take. An event that none has is left as it is.
 */
void fg_evsel_fit_to_cores(struct fg_evsel *evsel, const struct fg_cores *cores,
                           bool wants_max_precision);

#endif
