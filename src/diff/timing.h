/* timing.h: how the wall time and the CPU time of two commands differ. */
#ifndef FG_DIFF_TIMING_H
#define FG_DIFF_TIMING_H

#include "profile/profile.h"

struct fg_timing {
    double before, after; /* the mean of a run, in nanoseconds */
    /* These are shares of `before`. With one run a side, the last two are infinite. */
    double change;
    double error;  /* half the width of the confidence interval */
    double spread; /* the standard deviation of one pair's difference */
};

/* Whether the runs were timed, and in pairs, as fgraph compare does it. */
bool fg_timing_is_known(const struct fg_profile *comparison);

/* The intervals take a fifth of alpha each, and leave the rest to the functions. */
static inline double fg_timing_confidence(double alpha)
{
    return 1 - alpha / 5;
}

struct fg_timing fg_timing_of(const struct fg_profile *comparison, enum fg_time_kind clock,
                              double alpha);

bool fg_timing_is_significant(struct fg_timing timing);

/* Whether the wall time changed significantly, and mostly not on a CPU. */
bool fg_timing_points_to_waits(const struct fg_profile *comparison, double alpha);

#endif
