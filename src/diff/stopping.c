#include "diff/stopping.h"

#include "diff/timing.h"
#include "diff/verdict.h"

enum { MIN_PAIRS = 4 };

/* ABBA cancels a steady drift only after an even number of pairs. */
bool fg_stopping_is_due(size_t pairs)
{
    size_t due = MIN_PAIRS;
    while (due < pairs)
        due += 2 * (due / 8 + 1);
    return due == pairs;
}

bool fg_stopping_has_looked(size_t pairs)
{
    return pairs >= MIN_PAIRS;
}

double fg_stopping_alpha(double alpha)
{
    return alpha / 100;
}

static bool finds_function(const struct fg_change *look, const struct fg_profile *comparison,
                           double resolution)
{
    for (size_t i = 0; i < look->functions.count; i++) {
        double share = fg_change_share(look, comparison, i, FG_SELF);
        if (share * look->of_function[FG_SELF][i] >= resolution)
            return true;
    }
    return false;
}

bool fg_stopping_is_sure(const struct fg_change *look, const struct fg_profile *comparison,
                         double alpha, double resolution)
{
    bool has_sizes = look->noise.has_sizes;
    enum fg_time_kind clock =
        has_sizes && comparison->unit != FG_UNIT_BYTES ? FG_WALL_TIME : FG_CPU_TIME;
    bool is_time_precise = fg_timing_of(comparison, clock, alpha).error <= 2 * resolution;
    bool has_time_changed =
        fg_timing_is_significant(fg_timing_of(comparison, clock, look->options.alpha));
    if (finds_function(look, comparison, resolution))
        return is_time_precise || has_time_changed || comparison->unit == FG_UNIT_BYTES;
    if (!has_sizes && fg_timing_points_to_waits(comparison, look->options.alpha))
        return true;
    struct fg_noise final = look->noise;
    final.alpha = alpha;
    return is_time_precise &&
           (has_sizes ||
            (look->test &&
             fg_noise_detectable_rise(&final, look->events, FG_TYPICAL_SHARE) * FG_TYPICAL_SHARE <=
                 resolution));
}
