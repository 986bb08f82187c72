#include "diff/verdict.h"

#include <math.h>

double fg_change_share_of(const struct fg_change *change, const struct fg_profile *comparison,
                          uint64_t before, uint64_t after)
{
    double rise = (double)after / change->scale - (double)before;
    double whole = (double)comparison->columns[FG_BASELINE_WEIGHTS].total;
    if (whole <= 0)
        whole = (double)comparison->columns[FG_WEIGHTS].total / change->scale;
    bool is_rounding = fabs(rise) <= (double)before * 1e-12;
    return is_rounding || whole <= 0 ? 0 : rise / whole;
}

double fg_change_share(const struct fg_change *change, const struct fg_profile *comparison,
                       size_t function, enum fg_extent extent)
{
    const struct fg_function *row = &change->functions.items[function];
    const uint64_t *sums = extent == FG_SELF ? row->self : row->total;
    return fg_change_share_of(change, comparison, sums[FG_BASELINE_WEIGHTS], sums[FG_WEIGHTS]);
}

double fg_change_of_whole(const struct fg_change *change, const struct fg_profile *comparison)
{
    const struct fg_column *columns = comparison->columns;
    double share = fg_change_share_of(change, comparison, columns[FG_BASELINE_WEIGHTS].total,
                                      columns[FG_WEIGHTS].total);
    return !change->test || share * change->of_stack[FG_TOTAL][FG_ROOT_STACK] > 0 ? share : 0;
}

double fg_change_whole_rise(const struct fg_change *change, const struct fg_profile *comparison)
{
    return fmax(fg_change_of_whole(change, comparison), 0);
}

bool fg_change_is_on_both_sides(const struct fg_change *change, size_t function)
{
    const uint64_t *totals = change->functions.items[function].total;
    return totals[FG_BASELINE_WEIGHTS] && totals[FG_WEIGHTS];
}

bool fg_change_may_hide_uniform_change(const struct fg_change *change)
{
    const double tolerance = 1.1;
    double per_run = change->scale * (double)change->runs_before / (double)change->runs_after;
    return change->options.scaling == FG_SCALE_AUTO && fmax(per_run, 1 / per_run) > tolerance;
}

/* Samples may differ in weight, so their number can rise where the weight falls. */
bool fg_change_is_reported(const struct fg_change *change, size_t function, enum fg_extent extent,
                           double share)
{
    return change->test ? share * change->of_function[extent][function] > 0 : share != 0;
}
