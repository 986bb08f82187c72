#include "diff/inlining.h"

#include "diff/verdict.h"

#include <math.h>

#define MIN_SHARE 0.01

/* The change in the self weight of the one-sided functions that a function calls. */
struct callees {
    double share;
    double largest_share;
    uint32_t largest;
};

/* Returns a row for each function. Calls through other one-sided functions count too. */
static struct callees *sum_callees(const struct fg_profile *comparison,
                                   const struct fg_change *change)
{
    const struct fg_column *columns = comparison->columns;
    struct callees *rows = FG_NEW(struct callees, change->functions.count);
    uint32_t *shared_caller = FG_NEW(uint32_t, fg_profile_stack_count(comparison));
    shared_caller[FG_ROOT_STACK] = FG_NO_FUNCTION;
    for (fg_stack_id id = 1; id < fg_profile_stack_count(comparison); id++) {
        struct fg_stack stack = fg_stacks_get(&comparison->stacks, id);
        uint32_t function = change->functions.of_frame[stack.frame];
        /* Runs that were made in pairs had the same kernel. */
        bool is_same_build = change->options.pairing &&
                             fg_frames_get(&comparison->frames, stack.frame).kind == FG_KIND_KERNEL;
        bool is_shared = function == FG_NO_FUNCTION || is_same_build ||
                         fg_change_is_on_both_sides(change, function);
        shared_caller[id] = is_shared ? function : shared_caller[stack.parent];
        if (is_shared || shared_caller[id] == FG_NO_FUNCTION)
            continue;
        struct callees *row = &rows[shared_caller[id]];
        double share =
            fg_change_share_of(change, comparison, fg_column_get(&columns[FG_BASELINE_WEIGHTS], id),
                               fg_column_get(&columns[FG_WEIGHTS], id));
        row->share += share;
        if (fabs(share) > row->largest_share) {
            row->largest_share = fabs(share);
            row->largest = function;
        }
    }
    free(shared_caller);
    return rows;
}

void fg_note_inlining(struct fg_profile *comparison, const struct fg_change *change)
{
    struct callees *rows = sum_callees(comparison, change);
    size_t worst = 0, found = 0;
    for (size_t i = 0; i < change->functions.count; i++) {
        double own = fg_change_share(change, comparison, i, FG_SELF), moved = fabs(rows[i].share);
        /* Inlining can also make the code much faster. */
        double taken_over = moved < MIN_SHARE ? 0 : -own / rows[i].share;
        bool is_sure = fg_change_is_reported(change, i, FG_SELF, own) ||
                       (fabs(own) > 10 * MIN_SHARE &&
                        fg_change_is_reported(change, rows[i].largest, FG_SELF, rows[i].share));
        if (taken_over < 0.2 || taken_over > 5 || !is_sure)
            continue;
        if (!found++ || moved > fabs(rows[worst].share))
            worst = i;
    }
    if (found)
        fg_profile_note(
            comparison, FG_WARNING,
            "%.*s is on one side only, and the self weight of %.*s moved the other way, so the "
            "builds may inline differently; compare totals with --sort total",
            FG_PRINTED(change->functions.items[rows[worst].largest].name),
            FG_PRINTED(change->functions.items[worst].name));
    free(rows);
}
