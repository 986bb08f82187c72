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

/* The same, in the group of the descriptor `leader`, or in none for -1. */
int fg_perf_event_open_in(const struct perf_event_attr *attr, int32_t pid, int32_t cpu, int leader,
                          unsigned long flags);

enum {
    FG_READING_FORMAT =
        PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING | PERF_FORMAT_ID
};

struct fg_reading {
    uint64_t count, enabled, running, id;
    uint64_t lost; /* 0 unless the format also has FG_FORMAT_LOST */
};

/* Reads an event whose read_format is FG_READING_FORMAT. */
bool fg_reading_take(int event, struct fg_reading *reading);

/* Whether fgraph could open the event on itself. If not, errno says why. */
bool fg_perf_event_is_accepted(const struct perf_event_attr *attr);

/* The sysctl kernel.perf_event_NAME, or 0. */
long fg_perf_setting(const char *name);

#endif
