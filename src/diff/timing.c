#include "diff/timing.h"

#include "diff/statistics.h"

#include <math.h>

bool fg_timing_is_known(const struct fg_profile *comparison)
{
    size_t before = 0;
    for (size_t r = 0; r < comparison->runs.count; r++) {
        const struct fg_run *run = &comparison->runs.items[r];
        if (!run->times[FG_WALL_TIME] || !run->times[FG_CPU_TIME])
            return false;
        before += run->is_baseline;
    }
    return before && 2 * before == comparison->runs.count;
}

struct fg_timing fg_timing_of(const struct fg_profile *comparison, enum fg_time_kind clock,
                              double alpha)
{
    size_t pairs = comparison->runs.count / 2, filled[2] = {0};
    double *before = FG_NEW(double, 2 * pairs), *after = before + pairs;
    struct fg_timing timing = {.error = INFINITY, .spread = INFINITY};
    for (size_t r = 0; r < comparison->runs.count; r++) {
        const struct fg_run *run = &comparison->runs.items[r];
        double time = (double)run->times[clock];
        (run->is_baseline ? before : after)[filled[run->is_baseline]++] = time;
        *(run->is_baseline ? &timing.before : &timing.after) += time / (double)pairs;
    }
    timing.change = timing.after / timing.before - 1;
    if (pairs > 1) {
        struct fg_interval difference = fg_paired_difference(before, after, pairs);
        double deviation = sqrt(difference.variance) / timing.before;
        timing.error =
            deviation * fg_student_t(1 - fg_timing_confidence(alpha), difference.freedom);
        timing.spread = deviation * sqrt((double)pairs);
    }
    free(before);
    return timing;
}

bool fg_timing_is_significant(struct fg_timing timing)
{
    return fabs(timing.change) > timing.error;
}

bool fg_timing_points_to_waits(const struct fg_profile *comparison, double alpha)
{
    struct fg_timing wall = fg_timing_of(comparison, FG_WALL_TIME, alpha);
    struct fg_timing cpu = fg_timing_of(comparison, FG_CPU_TIME, alpha);
    /* A command that gets a part of a CPU turns CPU time into more wall time, in proportion. */
    return fg_timing_is_significant(wall) && fabs(cpu.change) < fabs(wall.change) / 2 &&
           fabs(cpu.after - cpu.before) < fabs(wall.after - wall.before) / 2;
}
