#include "tui/forest.h"

void fg_forest_build(struct fg_forest *forest, const struct fg_profile *profile, bool is_from_leaf)
{
    size_t count = fg_profile_stack_count(profile);
    fg_stack_id *ends = fg_reallocate(NULL, count, sizeof *ends);
    uint64_t *totals = fg_reallocate(NULL, count, sizeof *totals), sum = 0;
    /* In preorder a subtree is one range, so its total is the difference of two running sums. It
     * ends at the first later stack that is not its descendant. */
    fg_stack_id open = FG_ROOT_STACK;
    for (fg_stack_id id = 0; id <= count; id++) {
        fg_stack_id parent =
            id < count ? fg_stacks_get(&profile->stacks, id).parent : FG_ROOT_STACK;
        for (; open != parent; open = fg_stacks_get(&profile->stacks, open).parent) {
            ends[open] = id;
            totals[open] = sum - totals[open];
        }
        if (id < count)
            totals[open = id] = sum;
        sum += fg_column_get(&profile->columns[FG_WEIGHTS], id);
    }
    ends[FG_ROOT_STACK] = (fg_stack_id)count;
    totals[FG_ROOT_STACK] = sum;
    *forest = (struct fg_forest){profile, is_from_leaf, ends, totals};
    if (profile->is_comparison)
        forest->totals_before = fg_profile_totals(profile, &profile->columns[FG_BASELINE_WEIGHTS]);
}

void fg_forest_free(struct fg_forest *forest)
{
    free(forest->ends);
    free(forest->totals);
    free(forest->totals_before);
}

void fg_path_assign(struct fg_path *path, const struct fg_path *from, size_t count)
{
    path->count = 0;
    for (size_t i = 0; i < count; i++)
        fg_vector_push(path, from->items[i]);
}

void fg_path_reverse(struct fg_path *path)
{
    for (size_t low = 0, high = path->count; low + 1 < high; low++, high--) {
        fg_frame_key first = path->items[low];
        path->items[low] = path->items[high - 1];
        path->items[high - 1] = first;
    }
}

static uint64_t width_of(const struct fg_forest *forest, fg_stack_id id)
{
    if (forest->is_from_leaf)
        return fg_column_get(&forest->profile->columns[FG_WEIGHTS], id);
    return forest->totals[id] + (forest->totals_before ? forest->totals_before[id] : 0);
}

static int by_width(const void *left, const void *right, void *forest)
{
    fg_stack_id a = *(const fg_stack_id *)left, b = *(const fg_stack_id *)right;
    int order = FG_COMPARE(width_of(forest, b), width_of(forest, a));
    return order ? order : FG_COMPARE(a, b);
}

void fg_forest_list_matches(const struct fg_forest *forest, const bool *has_match,
                            struct fg_stack_list *matches)
{
    for (fg_stack_id id = 1; id < fg_profile_stack_count(forest->profile); id++) {
        fg_stack_id parent = fg_stacks_get(&forest->profile->stacks, id).parent;
        if (has_match[id] && (forest->is_from_leaf || !has_match[parent]) && width_of(forest, id))
            fg_vector_push(matches, id);
    }
    if (matches->count)
        qsort_r(matches->items, matches->count, sizeof *matches->items, by_width, (void *)forest);
}

void fg_forest_path_to_match(const struct fg_forest *forest, fg_stack_id match,
                             const bool *is_match, struct fg_path *path)
{
    const struct fg_profile *profile = forest->profile;
    path->count = 0;
    for (fg_stack_id id = match; id != FG_ROOT_STACK;) {
        struct fg_stack stack = fg_stacks_get(&profile->stacks, id);
        fg_vector_push(path, fg_key_of_frame(&profile->frames, stack.frame));
        id = forest->is_from_leaf && is_match[stack.frame] ? FG_ROOT_STACK : stack.parent;
    }
    if (!forest->is_from_leaf)
        fg_path_reverse(path);
}
