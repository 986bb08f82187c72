#include "profile/stacks.h"

void fg_stacks_init(struct fg_stacks *stacks)
{
    *stacks = (struct fg_stacks){0};
    fg_vector_push(&stacks->rows, (struct fg_stack){FG_ROOT_STACK, FG_ROOT_FRAME});
}

void fg_stacks_free(struct fg_stacks *stacks)
{
    free(stacks->rows.items);
    fg_index_free(&stacks->index);
}

static fg_stack_id append(struct fg_stacks *stacks, fg_stack_id parent, fg_frame_id frame)
{
    if (stacks->rows.count >= FG_NO_STACK)
        fg_memory_exhausted();
    fg_vector_push(&stacks->rows, (struct fg_stack){parent, frame});
    return (fg_stack_id)(stacks->rows.count - 1);
}

/* Once a sample diverges from the known paths, every frame down to its leaf is new, so most rows
 * directly follow their parent. Those are found by position and never enter the index. */
fg_stack_id fg_stacks_child(struct fg_stacks *stacks, fg_stack_id parent, fg_frame_id frame)
{
    const struct fg_stack *rows = stacks->rows.items;
    fg_stack_id id = parent + 1;
    if (id == stacks->rows.count)
        return append(stacks, parent, frame);
    if (rows[id].parent == parent && rows[id].frame == frame)
        return id;

    struct fg_probe probe = fg_index_probe(&stacks->index, fg_hash_pair(parent, frame));
    while (fg_index_next(&stacks->index, &probe, &id)) {
        if (rows[id].parent == parent && rows[id].frame == frame)
            return id;
    }
    fg_index_insert(&stacks->index, &probe, stacks->rows.count);
    return append(stacks, parent, frame);
}

fg_stack_id *fg_stacks_import(struct fg_stacks *stacks, fg_stack_id base,
                              const struct fg_stacks *from, const fg_frame_id *frames)
{
    fg_stack_id *ids = FG_NEW(fg_stack_id, from->rows.count);
    ids[FG_ROOT_STACK] = base;
    fg_vector_reserve(&stacks->rows, from->rows.count);
    for (fg_stack_id id = 1; id < from->rows.count; id++) {
        struct fg_stack row = fg_stacks_get(from, id);
        fg_frame_id frame = frames ? frames[row.frame] : row.frame;
        ids[id] = frame ? fg_stacks_child(stacks, ids[row.parent], frame) : ids[row.parent];
    }
    return ids;
}
