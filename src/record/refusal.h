/* refusal.h: tracing the kernel's refusal to its cause, and saying what mends it. */
#ifndef FG_REFUSAL_H
#define FG_REFUSAL_H

#include "base/error.h"
#include "collapse/perf/events.h"

/* These all return false. `number` is the errno. */

/* Not even the least of events could be opened, on fgraph itself. */
bool fg_refuse_any_event(int number, struct fg_error *error);

/* `tid` is -1 for an event of a whole CPU. */
bool fg_refuse_event(int number, const struct fg_perf_event *event, int32_t tid,
                     struct fg_error *error);

bool fg_refuse_ring(int number, uint64_t size, size_t cpu_count, struct fg_error *error);

/* Returns, for the caller to free, the ways to be allowed what perf_event_paranoid `level` allows.
 */
char *fg_ways_to_gain(int level);

#endif
