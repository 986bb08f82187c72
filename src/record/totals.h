/* totals.h: the counts for a whole run, as perf stat gives them, and how idle the CPUs were. */
#ifndef FG_TOTALS_H
#define FG_TOTALS_H

#include "record/targets.h"

#include <sys/resource.h>

enum { FG_TOTAL_KINDS = 5 };

struct fg_cpu_times {
    uint64_t idle, all; /* in ticks */
};

/* A zeroed set has none open. */
struct fg_totals {
    const struct fg_targets *targets;
    struct fg_descriptors counters[FG_TOTAL_KINDS]; /* none of a kind that cannot be counted */
    bool takes_turns; /* a counter that was not running was waiting, and not on another CPU */
    struct fg_cpu_times at_start;
};

/* It opens what it can, since no recording depends on these. */
void fg_totals_open(struct fg_totals *totals, const struct fg_targets *targets,
                    const struct fg_plan *plan);
void fg_totals_start(struct fg_totals *totals);

/* Adds them to the profile as facts. `usage` is that of a command that was recorded to its end, or
 * NULL. */
void fg_totals_report(const struct fg_totals *totals, const struct rusage *usage,
                      struct fg_profile *profile);

/* The CPU time of a command that its events missed, in nanoseconds, if that is much; or else 0. */
uint64_t fg_totals_unseen_time(const struct fg_totals *totals, const struct rusage *usage);

void fg_totals_close(struct fg_totals *totals);

#endif
