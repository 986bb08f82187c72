#include "profile/functions.h"

static bool is_function(struct fg_frame frame)
{
    return frame.kind != FG_KIND_THREAD && frame.kind != FG_KIND_STATE &&
           !(frame.flags & FG_FRAME_CUT);
}

static void list_functions(struct fg_functions *functions, const struct fg_profile *profile,
                           const struct fg_tree *tree)
{
    const struct fg_frames *frames = &profile->frames;
    uint32_t *ranks = fg_frames_rank(frames);
    fg_frame_id *by_rank = FG_NEW(fg_frame_id, frames->rows.count); /* 0 where not in use */
    for (size_t i = 1; i < tree->count; i++) {
        fg_frame_id id = fg_stacks_get(&profile->stacks, tree->nodes[i].stack).frame;
        by_rank[ranks[id]] = id;
    }
    functions->of_frame = FG_NEW(uint32_t, frames->rows.count);
    memset(functions->of_frame, 0xff, frames->rows.count * sizeof *functions->of_frame);
    for (size_t rank = 0; rank < frames->rows.count; rank++) {
        fg_frame_id id = by_rank[rank];
        if (id == FG_ROOT_FRAME || !is_function(fg_frames_get(frames, id)))
            continue;
        struct fg_function function = {.name = fg_frames_name(frames, id),
                                       .module = fg_frames_module(frames, id)};
        if (!functions->count || !fg_text_equal(function.name, fg_vector_last(functions).name) ||
            !fg_text_equal(function.module, fg_vector_last(functions).module))
            fg_vector_push(functions, function);
        functions->of_frame[id] = (uint32_t)functions->count - 1;
    }
    free(by_rank);
    free(ranks);
}

void fg_functions_sum(const struct fg_functions *functions, const struct fg_profile *profile,
                      const struct fg_tree *tree, const struct fg_column *column, uint64_t *self,
                      uint64_t *total)
{
    uint64_t *totals = fg_profile_totals(profile, column);
    uint32_t *on_path = FG_NEW(uint32_t, functions->count); /* how often each is an ancestor */
    FG_VECTOR(uint32_t) path = {0};
    for (size_t i = 1; i < tree->count; i++) {
        struct fg_node node = tree->nodes[i];
        while (path.count && path.count >= node.depth) {
            uint32_t left = path.items[--path.count];
            if (left != FG_NO_FUNCTION)
                on_path[left]--;
        }
        fg_frame_id frame = fg_stacks_get(&profile->stacks, node.stack).frame;
        uint32_t index = functions->of_frame[frame];
        /* The weight of a wait's state frame is self weight of the function that waited. */
        bool is_state = fg_frames_get(&profile->frames, frame).kind == FG_KIND_STATE && path.count;
        uint32_t owner = is_state ? fg_vector_last(&path) : index;
        if (owner != FG_NO_FUNCTION)
            self[owner] += fg_column_get(column, node.stack);
        if (index != FG_NO_FUNCTION && on_path[index]++ == 0)
            total[index] += totals[node.stack];
        fg_vector_push(&path, index);
    }
    free(path.items);
    free(on_path);
    free(totals);
}

void fg_functions_build(struct fg_functions *functions, const struct fg_profile *profile,
                        const struct fg_tree *tree)
{
    *functions = (struct fg_functions){0};
    list_functions(functions, profile, tree);
    for (enum fg_column_id column = 0; column < FG_COLUMN_COUNT; column++) {
        if (!profile->columns[column].total)
            continue;
        uint64_t *self = FG_NEW(uint64_t, 2 * functions->count), *total = self + functions->count;
        fg_functions_sum(functions, profile, tree, &profile->columns[column], self, total);
        for (size_t i = 0; i < functions->count; i++) {
            functions->items[i].self[column] = self[i];
            functions->items[i].total[column] = total[i];
        }
        free(self);
    }
}

void fg_functions_free(struct fg_functions *functions)
{
    free(functions->items);
    free(functions->of_frame);
}
