/* errors.h: why the kernel refused a perf event, and how to fix that. */
#ifndef FG_PERF_EVENTS_ERRORS_H
#define FG_PERF_EVENTS_ERRORS_H

#include "base/error.h"
#include "perf/evlist.h"

/* These three set the error from `number`, an errno, and return false. */

/* Not even a plain event could be opened on fgraph itself. */
bool fg_explain_no_perf_events(int number, struct fg_error *error);

/* `tid` is -1 for an event of a whole CPU. */
bool fg_explain_open_error(int number, const struct fg_evsel *evsel, int32_t tid,
                           struct fg_error *error);

bool fg_explain_ring_error(int number, uint64_t size, size_t cpu_count, struct fg_error *error);

/* For advice: "sudo " to put before a command, and "sudo, or with " before a capability. Both are
 * empty for root. */
const char *fg_sudo(void);
const char *fg_sudo_or(void);

/* Returns advice on getting the permissions of perf_event_paranoid `level`. The caller frees it. */
char *fg_permission_advice(int level);

#endif
