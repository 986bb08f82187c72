/* syscall.h: perf_event_open, and the kernel's settings for it. */
#ifndef FG_PERF_EVENTS_SYSCALL_H
#define FG_PERF_EVENTS_SYSCALL_H

#include "base/proc.h"

#include <linux/perf_event.h>

/* Returns an attr that is disabled, needs no privilege, and is stamped by fg_now's clock. */
struct perf_event_attr fg_perf_attr(uint32_t type, uint64_t config);

/* Returns a descriptor, or -1 with errno set. */
int fg_perf_event_open(const struct perf_event_attr *attr, int32_t pid, int32_t cpu,
                       unsigned long flags);

/* Whether fgraph could open the event on itself. If not, errno says why. */
bool fg_perf_event_is_accepted(const struct perf_event_attr *attr);

/* The sysctl kernel.perf_event_NAME, or 0. */
long fg_perf_setting(const char *name);

#endif
