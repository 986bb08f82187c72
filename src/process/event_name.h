/* event_name.h: parsing and classifying perf's event names. */
#ifndef FG_PROCESS_EVENT_NAME_H
#define FG_PROCESS_EVENT_NAME_H

#include "profile/profile.h"

/* The events of fgraph record --alloc, whose weight is a block's size. */
#define FG_ALLOC_EVENT "alloc"
#define FG_LIVE_ALLOC_EVENT "alloc-live"
#define FG_FREE_EVENT "free"

/* Those of BPF's samples, beside FG_LATENCY. */
#define FG_CLOCK_EVENT "cpu-clock"
#define FG_SWITCH_EVENT "context-switches"
#define FG_WAKEUP_EVENT "wakeup"

/* The name without its modifiers, its terms or a core type: "cycles" for "cpu_core/cycles:Pu/". */
struct fg_text fg_event_base(struct fg_text name);

/* Whether both name the same event, ignoring the core type of a hybrid CPU. */
bool fg_event_same(struct fg_text a, struct fg_text b);

/* Whether --event `wanted` names the event. Modifiers and terms may be left out, unless `wanted`
 * ends in a colon, as names do in perf script text. */
bool fg_event_matches(struct fg_text name, const char *wanted);

/* The unit of the event's periods. */
enum fg_unit fg_event_unit(struct fg_text name);

/* Whether the event fires when a thread leaves its CPU. */
bool fg_event_is_switch(struct fg_text name);

/* Whether each sample is a whole wait, as with perf record --off-cpu. */
bool fg_event_is_wait(struct fg_text name);

#endif
