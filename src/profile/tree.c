#include "profile/tree.h"

void fg_children_build(struct fg_children *children, const struct fg_profile *profile)
{
    size_t count = fg_profile_stack_count(profile);
    const struct fg_stack *rows = profile->stacks.rows.items;
    uint32_t *starts = FG_NEW(uint32_t, count + 1);
    bool *live = FG_NEW(bool, count);
    for (fg_stack_id id = (fg_stack_id)count - 1; id != FG_ROOT_STACK; id--) {
        live[id] = starts[id] || fg_profile_counts(profile, id);
        starts[rows[id].parent] += live[id];
    }
    /* Each count becomes the end of its range, which filling moves down to the start. */
    for (size_t id = 1; id <= count; id++)
        starts[id] += starts[id - 1];
    *children = (struct fg_children){starts, FG_NEW(fg_stack_id, starts[count])};
    for (fg_stack_id id = 1; id < count; id++) {
        if (live[id])
            children->ids[--starts[rows[id].parent]] = id;
    }
    free(live);
}

void fg_children_free(struct fg_children *children)
{
    free(children->starts);
    free(children->ids);
}

struct pending {
    uint32_t rank;
    struct fg_node node;
};

static int by_descending_rank(const void *left, const void *right)
{
    const struct pending *a = left, *b = right;
    return FG_COMPARE(b->rank, a->rank);
}

void fg_tree_build(struct fg_tree *tree, const struct fg_profile *profile)
{
    struct fg_children children;
    fg_children_build(&children, profile);
    uint32_t *ranks = fg_frames_rank(&profile->frames);
    size_t live = (size_t)children.starts[fg_profile_stack_count(profile)] + 1;
    *tree = (struct fg_tree){.nodes = FG_NEW(struct fg_node, live), .ranks = ranks};

    FG_VECTOR(struct pending) pending = {0};
    fg_vector_push(&pending, (struct pending){.node = {FG_ROOT_STACK, 0}});
    while (pending.count) {
        struct fg_node node = pending.items[--pending.count].node;
        tree->nodes[tree->count++] = node;
        size_t first = pending.count;
        for (uint32_t i = children.starts[node.stack]; i < children.starts[node.stack + 1]; i++) {
            fg_stack_id child = children.ids[i];
            uint32_t rank = ranks[fg_stacks_get(&profile->stacks, child).frame];
            fg_vector_push(&pending, (struct pending){rank, {child, node.depth + 1}});
        }
        if (pending.count - first > 1)
            qsort(pending.items + first, pending.count - first, sizeof *pending.items,
                  by_descending_rank);
    }
    free(pending.items);
    fg_children_free(&children);
}

void fg_tree_free(struct fg_tree *tree)
{
    free(tree->nodes);
    free(tree->ranks);
}

void fg_tree_find_outermost(const struct fg_tree *tree, const uint32_t *groups, size_t count,
                            uint32_t *outermost, size_t stack_count)
{
    memset(outermost, 0xff, stack_count * sizeof *outermost);
    uint32_t *on_path = FG_NEW(uint32_t, count); /* how often each group is an ancestor */
    FG_VECTOR(uint32_t) path = {0};
    for (size_t i = 1; i < tree->count; i++) {
        struct fg_node node = tree->nodes[i];
        while (path.count && path.count >= node.depth) {
            uint32_t left = path.items[--path.count];
            if (left != UINT32_MAX)
                on_path[left]--;
        }
        uint32_t group = groups[node.stack];
        if (group != UINT32_MAX && on_path[group]++ == 0)
            outermost[node.stack] = group;
        fg_vector_push(&path, group);
    }
    free(path.items);
    free(on_path);
}

void fg_numbering_build(struct fg_numbering *numbering, const struct fg_profile *profile,
                        const struct fg_tree *tree)
{
    *numbering = (struct fg_numbering){.numbers = FG_NEW(uint32_t, profile->frames.rows.count)};
    fg_vector_push(&numbering->frames, FG_ROOT_FRAME);
    fg_numbering_extend(numbering, profile, tree);
}

void fg_numbering_extend(struct fg_numbering *numbering, const struct fg_profile *profile,
                         const struct fg_tree *tree)
{
    for (size_t i = 1; i < tree->count; i++)
        fg_numbering_add(numbering, fg_stacks_get(&profile->stacks, tree->nodes[i].stack).frame);
}

void fg_numbering_add(struct fg_numbering *numbering, fg_frame_id frame)
{
    if (numbering->numbers[frame] || frame == FG_ROOT_FRAME)
        return;
    numbering->numbers[frame] = (uint32_t)numbering->frames.count;
    fg_vector_push(&numbering->frames, frame);
}

void fg_numbering_free(struct fg_numbering *numbering)
{
    free(numbering->frames.items);
    free(numbering->numbers);
}
