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

/* Returns how many nodes each stack's subtree has, which is 0 if it leads to nothing counted. */
static uint32_t *count_nodes(const struct fg_profile *profile)
{
    size_t count = fg_profile_stack_count(profile);
    uint32_t *sizes = FG_NEW(uint32_t, count);
    for (fg_stack_id id = (fg_stack_id)count - 1; id != FG_ROOT_STACK; id--) {
        sizes[id] += sizes[id] || fg_profile_counts(profile, id);
        sizes[fg_stacks_get(&profile->stacks, id).parent] += sizes[id];
    }
    sizes[FG_ROOT_STACK]++;
    return sizes;
}

struct sibling {
    fg_stack_id stack, parent;
    uint32_t size;
};

struct siblings {
    struct sibling *items;
    size_t count;
};

/* Lists all stacks that have siblings, in the order of their frames' ranks. Most have none. */
static struct siblings sort_siblings(const struct fg_profile *profile, const uint32_t *sizes,
                                     const uint32_t *ranks)
{
    const struct fg_stack *rows = profile->stacks.rows.items;
    FG_VECTOR(fg_stack_id) unsorted = {0};
    uint32_t *starts = FG_NEW(uint32_t, profile->frames.rows.count + 1); /* by rank */
    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++) {
        if (sizes[id] && sizes[id] + 1 != sizes[rows[id].parent]) {
            fg_vector_push(&unsorted, id);
            starts[ranks[rows[id].frame] + 1]++;
        }
    }
    for (size_t rank = 1; rank < profile->frames.rows.count; rank++)
        starts[rank] += starts[rank - 1];
    struct siblings siblings = {FG_NEW(struct sibling, unsorted.count), unsorted.count};
    for (size_t i = 0; i < unsorted.count; i++) {
        fg_stack_id id = unsorted.items[i];
        siblings.items[starts[ranks[rows[id].frame]]++] =
            (struct sibling){id, rows[id].parent, sizes[id]};
    }
    free(starts);
    free(unsorted.items);
    return siblings;
}

/* A node's place follows from its parent's and from the sizes of the siblings before it. So the
 * stacks are visited in the order of their ids, which is far kinder to the cache than preorder. */
void fg_tree_build(struct fg_tree *tree, const struct fg_profile *profile)
{
    uint32_t *ranks = fg_frames_rank(&profile->frames), *sizes = count_nodes(profile);
    size_t count = sizes[FG_ROOT_STACK];
    *tree =
        (struct fg_tree){.nodes = FG_NEW(struct fg_node, count), .count = count, .ranks = ranks};

    /* Each sibling takes its nodes from the end of its parent's. An only child skips none. */
    uint32_t *places = FG_NEW(uint32_t, fg_profile_stack_count(profile));
    struct siblings siblings = sort_siblings(profile, sizes, ranks);
    for (size_t i = siblings.count; i--;) {
        struct sibling sibling = siblings.items[i];
        places[sibling.stack] = (sizes[sibling.parent] -= sibling.size) - 1;
    }
    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++) {
        if (!sizes[id])
            continue;
        uint32_t parent = places[fg_stacks_get(&profile->stacks, id).parent];
        places[id] += parent + 1;
        tree->nodes[places[id]] = (struct fg_node){id, tree->nodes[parent].depth + 1};
    }
    free(siblings.items);
    free(places);
    free(sizes);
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
