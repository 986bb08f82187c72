#include "diff/gate.h"

#include "profile/rewrite.h"
#include "diff/verdict.h"

static struct fg_regression largest_rise(const struct fg_change *change,
                                         const struct fg_profile *comparison, enum fg_extent extent)
{
    struct fg_regression largest = {0, FG_NO_FUNCTION, extent};
    for (uint32_t i = 0; i < change->functions.count; i++) {
        double share = fg_change_share(change, comparison, i, extent);
        if (share > largest.share && fg_change_is_reported(change, i, extent, share))
            largest = (struct fg_regression){share, i, extent};
    }
    return largest;
}

/* Self weight points closest to the fault, so it is preferred. */
static struct fg_regression find_regression(const struct fg_change *change,
                                            const struct fg_profile *comparison, double percent)
{
    struct fg_regression self = largest_rise(change, comparison, FG_SELF);
    if (100 * self.share > percent)
        return self;
    struct fg_regression whole = {fg_change_whole_rise(change, comparison), FG_NO_FUNCTION, FG_TOTAL};
    return 100 * whole.share > percent ? whole : largest_rise(change, comparison, FG_TOTAL);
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
        is_removed[id] = (with_callees && is_removed[stack.parent]) ||
                         (function != FG_NO_FUNCTION && !fg_change_is_on_both_sides(change, function));
        targets[id] = is_removed[id] ? targets[stack.parent]
                                     : fg_stacks_child(&stacks, targets[stack.parent], stack.frame);
    }
    fg_profile_replace_stacks(profile, &stacks, targets);
    free(is_removed);
    free(targets);
}

/* A copy of a profile keeps its frames' ids, but not the order of its functions. */
static uint32_t same_function(const struct fg_functions *to, const struct fg_functions *from,
                              uint32_t function)
{
    if (function == FG_NO_FUNCTION)
        return function;
    fg_frame_id frame = 0;
    while (from->of_frame[frame] != function)
        frame++;
    return to->of_frame[frame];
}

static struct fg_regression check_charged(const struct fg_change *change,
                                          const struct fg_profile *comparison, bool with_callees,
                                          double percent)
{
    struct fg_profile charged;
    struct fg_change of_charged;
    fg_profile_copy(&charged, comparison);
    charge_to_callers(&charged, change, with_callees);
    fg_change_analyze_part(&of_charged, &charged, change);
    struct fg_regression found = find_regression(&of_charged, &charged, percent);
    found.function = same_function(&change->functions, &of_charged.functions, found.function);
    fg_change_free(&of_charged);
    fg_profile_free(&charged);
    return found;
}

/* Old code under a new function may be that function's work, as when a faster sort calls memcpy. Or
 * it may have run there all along, and only have got a wrapper. A rise must show on both readings. */
struct fg_regression fg_gate_check(const struct fg_change *change, const struct fg_profile *comparison,
                                   enum fg_gate_rule rule, double percent)
{
    struct fg_regression found = rule == FG_GATE_SELF ? largest_rise(change, comparison, FG_SELF)
                                                      : check_charged(change, comparison, false, percent);
    bool is_tripped = 100 * found.share > percent &&
                      (rule == FG_GATE_SELF || 100 * check_charged(change, comparison, true, percent).share > percent);
    return is_tripped ? found : (struct fg_regression){0};
}
