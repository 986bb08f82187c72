#include "diff/cause.h"

#include "base/map.h"
#include "diff/verdict.h"

enum { SHOWN_FRAMES = 5 };

/* Returns for each stack whether its self weight counts towards that of the function. */
static bool *select_stacks(const struct fg_change *change, const struct fg_profile *comparison,
                           uint32_t function, enum fg_extent extent)
{
    bool *counts = FG_NEW(bool, fg_profile_stack_count(comparison));
    counts[FG_ROOT_STACK] = function == FG_NO_FUNCTION;
    for (fg_stack_id id = 1; id < fg_profile_stack_count(comparison); id++) {
        struct fg_stack stack = fg_stacks_get(&comparison->stacks, id);
        uint32_t own = change->functions.of_frame[stack.frame];
        bool inherits =
            extent == FG_TOTAL || own == FG_NO_FUNCTION || !fg_change_is_on_both_sides(change, own);
        counts[id] =
            (own == function && own != FG_NO_FUNCTION) || (inherits && counts[stack.parent]);
    }
    return counts;
}

/* Returns each stack's rise with its descendants', among the selected stacks. */
static double *sum_rises(const struct fg_change *change, const struct fg_profile *comparison,
                         const bool *counts)
{
    const struct fg_column *columns = comparison->columns;
    double *rises = FG_NEW(double, fg_profile_stack_count(comparison));
    for (fg_stack_id id = (fg_stack_id)fg_profile_stack_count(comparison); id--;) {
        if (counts[id])
            rises[id] += fg_change_share_of(change, comparison,
                                            fg_column_get(&columns[FG_BASELINE_WEIGHTS], id),
                                            fg_column_get(&columns[FG_WEIGHTS], id));
        if (id != FG_ROOT_STACK)
            rises[fg_stacks_get(&comparison->stacks, id).parent] += rises[id];
    }
    return rises;
}

struct fg_cause fg_cause_find(const struct fg_change *change, const struct fg_profile *comparison,
                              uint32_t function, enum fg_extent extent)
{
    bool *counts = select_stacks(change, comparison, function, extent);
    double *rises = sum_rises(change, comparison, counts);
    /* The root is nobody's child, so it stands for none. */
    fg_stack_id *worst_child = FG_NEW(fg_stack_id, fg_profile_stack_count(comparison));
    for (size_t i = 1; i < change->tree.count; i++) {
        fg_stack_id id = change->tree.nodes[i].stack;
        fg_stack_id *worst = &worst_child[fg_stacks_get(&comparison->stacks, id).parent];
        if (rises[id] > (*worst ? rises[*worst] : rises[FG_ROOT_STACK] / 2))
            *worst = id;
    }
    struct fg_cause cause = {FG_ROOT_STACK};
    for (fg_stack_id id = worst_child[FG_ROOT_STACK]; id; id = worst_child[id]) {
        uint32_t own = change->functions.of_frame[fg_stacks_get(&comparison->stacks, id).frame];
        /* New code with more than the whole rise took the place of other code, as after a renaming.
         */
        if (own != FG_NO_FUNCTION && !fg_change_is_on_both_sides(change, own) &&
            rises[id] > 1.1 * rises[FG_ROOT_STACK])
            break;
        if (own != FG_NO_FUNCTION)
            cause = (struct fg_cause){id, rises[id]};
    }
    free(worst_child);
    free(rises);
    free(counts);
    return cause;
}

struct call {
    uint32_t caller, callee;
    double rise;
};

bool *fg_cause_mark_callers(const struct fg_change *change, const struct fg_profile *comparison)
{
    const double nearly_all = 0.9;
    const uint32_t *of_total = change->functions.of_total;
    bool *counts = select_stacks(change, comparison, FG_NO_FUNCTION, FG_TOTAL);
    double *rises = sum_rises(change, comparison, counts);
    struct fg_map calls = {0}; /* from a caller and a callee to an index in `sums`, plus one */
    FG_VECTOR(struct call) sums = {0};
    for (size_t i = 1; i < change->tree.count; i++) {
        fg_stack_id id = change->tree.nodes[i].stack;
        fg_stack_id parent = fg_stacks_get(&comparison->stacks, id).parent;
        uint32_t caller =
            change->functions.of_frame[fg_stacks_get(&comparison->stacks, parent).frame];
        if (caller == FG_NO_FUNCTION || of_total[id] == FG_NO_FUNCTION)
            continue;
        uint64_t *slot = &fg_map_at(&calls, (uint64_t)caller << 32 | of_total[id])->number;
        if (!*slot) {
            fg_vector_push(&sums, (struct call){caller, of_total[id]});
            *slot = sums.count;
        }
        sums.items[*slot - 1].rise += rises[id];
    }
    bool *is_explained = FG_NEW(bool, change->functions.count);
    for (size_t i = 0; i < sums.count; i++) {
        uint32_t caller = sums.items[i].caller, callee = sums.items[i].callee;
        double own = fg_change_share(change, comparison, caller, FG_TOTAL);
        double callees = fg_change_share(change, comparison, callee, FG_TOTAL);
        is_explained[caller] |= own * callees > 0 && sums.items[i].rise / own >= nearly_all &&
                                fg_change_is_reported(change, callee, FG_TOTAL, callees);
    }
    fg_map_free(&calls);
    free(sums.items);
    free(rises);
    free(counts);
    return is_explained;
}

void fg_cause_spell(struct fg_cause cause, const struct fg_profile *comparison,
                    struct fg_buffer *text)
{
    fg_frame_id frames[SHOWN_FRAMES];
    size_t count = 0;
    fg_stack_id id = cause.stack;
    for (; id != FG_ROOT_STACK && count < SHOWN_FRAMES;
         id = fg_stacks_get(&comparison->stacks, id).parent)
        frames[count++] = fg_stacks_get(&comparison->stacks, id).frame;
    if (id != FG_ROOT_STACK)
        fg_buffer_printf(text, "… → ");
    while (count--) {
        fg_buffer_add(text, fg_frames_name(&comparison->frames, frames[count]));
        if (count)
            fg_buffer_printf(text, " → ");
    }
}
