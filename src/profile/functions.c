#include "profile/functions.h"

static bool is_charged_to_caller(struct fg_frame frame)
{
    return frame.kind == FG_KIND_STATE || frame.kind == FG_KIND_WAKER ||
           frame.flags & FG_FRAME_CHARGED;
}

static void list_functions(struct fg_functions *functions, const struct fg_profile *profile,
                           const struct fg_tree *tree)
{
    const struct fg_frames *frames = &profile->frames;
    fg_frame_id *by_rank = FG_NEW(fg_frame_id, frames->rows.count); /* 0 where not in use */
    for (size_t i = 1; i < tree->count; i++) {
        fg_frame_id id = fg_stacks_get(&profile->stacks, tree->nodes[i].stack).frame;
        by_rank[tree->ranks[id]] = id;
    }
    functions->of_frame = FG_NEW(uint32_t, frames->rows.count);
    memset(functions->of_frame, 0xff, frames->rows.count * sizeof *functions->of_frame);
    for (size_t rank = 0; rank < frames->rows.count; rank++) {
        fg_frame_id id = by_rank[rank];
        if (id == FG_ROOT_FRAME || !fg_frame_is_function(fg_frames_get(frames, id)))
            continue;
        struct fg_function function = {.name = fg_frames_name(frames, id),
                                       .module = fg_frames_module(frames, id)};
        if (!functions->count || !fg_text_equal(function.name, fg_vector_last(functions).name) ||
            !fg_text_equal(function.module, fg_vector_last(functions).module))
            fg_vector_push(functions, function);
        functions->of_frame[id] = (uint32_t)functions->count - 1;
    }
    free(by_rank);
}

static void assign_stacks(struct fg_functions *functions, const struct fg_profile *profile,
                          const struct fg_tree *tree)
{
    size_t count = fg_profile_stack_count(profile);
    uint32_t *of_self = functions->of_self = FG_NEW(uint32_t, 2 * count);
    uint32_t *of_total = functions->of_total = of_self + count;
    for (fg_stack_id id = 0; id < count; id++)
        of_self[id] = functions->of_frame[fg_stacks_get(&profile->stacks, id).frame];
    fg_tree_find_outermost(tree, of_self, functions->count, of_total, count);
    for (fg_stack_id id = 1; id < count; id++) {
        struct fg_stack stack = fg_stacks_get(&profile->stacks, id);
        if (is_charged_to_caller(fg_frames_get(&profile->frames, stack.frame)))
            of_self[id] = of_self[stack.parent];
    }
}

static void sum_column(struct fg_functions *functions, const struct fg_profile *profile,
                       enum fg_column_id column)
{
    uint64_t *totals = fg_profile_totals(profile, &profile->columns[column]);
    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++) {
        if (functions->of_self[id] != FG_NO_FUNCTION)
            functions->items[functions->of_self[id]].self[column] +=
                fg_column_get(&profile->columns[column], id);
        if (functions->of_total[id] != FG_NO_FUNCTION)
            functions->items[functions->of_total[id]].total[column] += totals[id];
    }
    free(totals);
}

void fg_functions_build(struct fg_functions *functions, const struct fg_profile *profile,
                        const struct fg_tree *tree)
{
    *functions = (struct fg_functions){0};
    list_functions(functions, profile, tree);
    assign_stacks(functions, profile, tree);
    for (enum fg_column_id column = 0; column < FG_COLUMN_COUNT; column++) {
        if (profile->columns[column].total)
            sum_column(functions, profile, column);
    }
}

void fg_functions_free(struct fg_functions *functions)
{
    free(functions->items);
    free(functions->of_frame);
    free(functions->of_self);
}
