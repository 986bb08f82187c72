#include "diff/gate.h"

#include "diff/timing.h"
#include "diff/verdict.h"
#include "profile/rewrite.h"

#include <math.h>

/* Significant rises, as shares of the total before. Any other change is 0. */
struct rises {
    double whole;
    double (*of_function)[FG_EXTENT_COUNT];
};

static double rise_of(const struct fg_change *change, const struct fg_profile *comparison,
                      uint32_t function, enum fg_extent extent)
{
    double share = fg_change_share(change, comparison, function, extent);
    return share > 0 && fg_change_is_reported(change, function, extent, share) ? share : 0;
}

/* Removes the functions that only one side has, so that their weight falls to their callers. */
static void charge_to_callers(struct fg_profile *profile, const struct fg_change *change,
                              bool with_callees)
{
    size_t count = fg_profile_stack_count(profile);
    fg_stack_id *targets = FG_NEW(fg_stack_id, count);
    bool *is_removed = FG_NEW(bool, count);
    struct fg_stacks stacks;
    fg_stacks_init(&stacks);
    for (fg_stack_id id = 1; id < count; id++) {
        struct fg_stack stack = fg_stacks_get(&profile->stacks, id);
        uint32_t function = change->functions.of_frame[stack.frame];
        is_removed[id] =
            (with_callees && is_removed[stack.parent]) ||
            (function != FG_NO_FUNCTION && !fg_change_is_on_both_sides(change, function));
        targets[id] = is_removed[id] ? targets[stack.parent]
                                     : fg_stacks_child(&stacks, targets[stack.parent], stack.frame);
    }
    fg_profile_replace_stacks(profile, &stacks, targets);
    free(is_removed);
    free(targets);
}

/* Lowers each rise to what is left of it once new and removed code is charged to callers. */
static void limit_to_charged(struct rises *rises, const struct fg_change *change,
                             const struct fg_profile *comparison, bool with_callees)
{
    struct fg_profile charged;
    struct fg_change part;
    fg_profile_copy(&charged, comparison);
    charge_to_callers(&charged, change, with_callees);
    fg_change_analyze_part(&part, &charged, change);
    rises->whole = fmin(rises->whole, fg_change_whole_rise(&part, &charged));
    /* A copy keeps the ids of the frames, but not those of the functions. */
    uint32_t *in_part = FG_NEW(uint32_t, change->functions.count);
    memset(in_part, 0xff, change->functions.count * sizeof *in_part);
    for (fg_frame_id frame = 0; frame < comparison->frames.rows.count; frame++) {
        if (part.functions.of_frame[frame] != FG_NO_FUNCTION)
            in_part[change->functions.of_frame[frame]] = part.functions.of_frame[frame];
    }
    for (size_t i = 0; i < change->functions.count; i++) {
        for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++) {
            double rise =
                in_part[i] == FG_NO_FUNCTION ? 0 : rise_of(&part, &charged, in_part[i], extent);
            rises->of_function[i][extent] = fmin(rises->of_function[i][extent], rise);
        }
    }
    free(in_part);
    fg_change_free(&part);
    fg_profile_free(&charged);
}

/* Old code under a new function may be that function's work, as when a faster sort calls memcpy. Or
 * it may have run there all along, and only have got a wrapper. A rise must show on both readings.
 */
static struct rises find_rises(const struct fg_change *change, const struct fg_profile *comparison,
                               enum fg_gate_rule rule)
{
    struct rises rises = {rule == FG_GATE_SELF ? 0 : INFINITY,
                          fg_allocate(change->functions.count, sizeof *rises.of_function)};
    for (uint32_t i = 0; i < change->functions.count; i++) {
        if (rule == FG_GATE_SELF)
            rises.of_function[i][FG_SELF] = rise_of(change, comparison, i, FG_SELF);
        else
            rises.of_function[i][FG_SELF] = rises.of_function[i][FG_TOTAL] = INFINITY;
    }
    if (rule == FG_GATE_TOTAL) {
        limit_to_charged(&rises, change, comparison, false);
        limit_to_charged(&rises, change, comparison, true);
    }
    return rises;
}

static struct fg_regression largest_rise(const struct rises *rises, size_t count,
                                         enum fg_extent extent)
{
    struct fg_regression largest = {0, FG_NO_FUNCTION, extent};
    for (uint32_t i = 0; i < count; i++) {
        if (rises->of_function[i][extent] > largest.share)
            largest = (struct fg_regression){rises->of_function[i][extent], i, extent};
    }
    return largest;
}

/* The times are those of whole commands, and with probes on malloc they are mostly the probes'.
 * Commands that ran together slowed each other, so their wall time counts only where it shows
 * waits.
 */
static double timed_rise(const struct fg_change *change, const struct fg_profile *comparison,
                         enum fg_gate_rule rule, enum fg_time_kind clock)
{
    double alpha = change->options.alpha;
    if (rule == FG_GATE_SELF || change->lacks_stacks || comparison->unit == FG_UNIT_BYTES ||
        !fg_timing_is_known(comparison))
        return 0;
    struct fg_timing timing = fg_timing_of(comparison, clock, alpha);
    bool is_shared = clock == FG_WALL_TIME && change->options.pairing == FG_PAIRED_TOGETHER;
    bool counts = !change->test || (is_shared ? fg_timing_points_to_waits(comparison, alpha)
                                              : fg_timing_is_significant(timing));
    return counts ? timing.change : 0;
}

struct fg_regression fg_gate_check(const struct fg_change *change,
                                   const struct fg_profile *comparison, enum fg_gate_rule rule,
                                   double percent)
{
    struct rises rises = find_rises(change, comparison, rule);
    /* Self weight points closest to the fault, so it comes first. */
    struct fg_regression candidates[] = {
        largest_rise(&rises, change->functions.count, FG_SELF),
        {rises.whole, FG_NO_FUNCTION, FG_TOTAL},
        largest_rise(&rises, change->functions.count, FG_TOTAL),
        {timed_rise(change, comparison, rule, FG_CPU_TIME), FG_NO_FUNCTION, FG_TOTAL, "CPU"},
        {timed_rise(change, comparison, rule, FG_WALL_TIME), FG_NO_FUNCTION, FG_TOTAL, "wall"},
    };
    free(rises.of_function);
    for (size_t i = 0; i < FG_COUNT(candidates); i++) {
        if (100 * candidates[i].share > percent)
            return candidates[i];
    }
    return (struct fg_regression){0};
}
