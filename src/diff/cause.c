#include "diff/cause.h"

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
