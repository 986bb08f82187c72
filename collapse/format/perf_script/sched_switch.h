/* sched_switch.h: the fields of sched:sched_switch, as perf script prints them. */
#ifndef FG_PERF_SCRIPT_SCHED_SWITCH_H
#define FG_PERF_SCRIPT_SCHED_SWITCH_H

#include "process/event.h"

/* Does nothing if the sample is of another event. */
void fg_parse_sched_switch(struct fg_event *sample, struct fg_text payload);

#endif
