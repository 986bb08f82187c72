/* counters.h: the counts for a whole run, as perf stat gives them, and how idle the CPUs were. */
#ifndef FG_PERF_EVENTS_COUNTERS_H
#define FG_PERF_EVENTS_COUNTERS_H

#include "record/perf_events/targets.h"

#include <sys/resource.h>

enum { FG_COUNTER_KINDS = 5 };

struct fg_cpu_times {
    uint64_t idle, all; /* in ticks */
};

/* A zeroed set has none open. */
struct fg_counters {
    const struct fg_targets *targets;
    struct fg_descriptors by_kind[FG_COUNTER_KINDS]; /* none of a kind that cannot be counted */
    struct fg_cpu_times at_start;
};

/* Opens as many counters as it can without displacing a sampled event. A recording works without
 * them. */
void fg_counters_open(struct fg_counters *counters, const struct fg_targets *targets,
                      bool opens_none);
void fg_counters_start(struct fg_counters *counters);

/* Adds them to the profile as facts. `usage` is that of a command that was recorded to its end, or
 * NULL. */
void fg_counters_report(const struct fg_counters *counters, const struct rusage *usage,
                        struct fg_profile *profile);

/* In nanoseconds, or 0 if it was not counted. */
uint64_t fg_counters_cpu_time(const struct fg_counters *counters);

/* The command's CPU time that its events missed, in nanoseconds, or 0 if it is insignificant. */
uint64_t fg_counters_missed_time(const struct fg_counters *counters, const struct rusage *usage);

void fg_counters_close(struct fg_counters *counters);

#endif
