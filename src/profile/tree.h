/* tree.h: a profile's stacks from the root down, in an order that depends on names alone. */
#ifndef FG_TREE_H
#define FG_TREE_H

#include "profile/profile.h"

/* The children of stack `id` are ids[starts[id]] up to ids[starts[id + 1]], in no order. Stacks
 * that lead to nothing counted are left out. */
struct fg_children {
    uint32_t *starts;
    fg_stack_id *ids;
};

void fg_children_build(struct fg_children *children, const struct fg_profile *profile);
void fg_children_free(struct fg_children *children);

struct fg_node {
    fg_stack_id stack;
    uint32_t depth;
};

/* The same stacks in preorder, with siblings sorted by name. The root comes first. */
struct fg_tree {
    struct fg_node *nodes;
    size_t count;
    uint32_t *ranks; /* of the frames, as from fg_frames_rank */
};

void fg_tree_build(struct fg_tree *tree, const struct fg_profile *profile);
void fg_tree_free(struct fg_tree *tree);

/* A stack belongs to one of `count` groups, or with UINT32_MAX to none. This copies `groups` to
 * `outermost`, but for the stacks that have an ancestor in their group. Both are by stack, of which
 * there are `stack_count`. */
void fg_tree_find_outermost(const struct fg_tree *tree, const uint32_t *groups, size_t count,
                            uint32_t *outermost, size_t stack_count);

/* The frames that a tree uses, numbered by first use. The root's has number 0. */
struct fg_numbering {
    FG_VECTOR(fg_frame_id) frames; /* by number */
    uint32_t *numbers;             /* by frame id */
};

void fg_numbering_build(struct fg_numbering *numbering, const struct fg_profile *profile,
                        const struct fg_tree *tree);
void fg_numbering_add(struct fg_numbering *numbering, fg_frame_id frame);
void fg_numbering_free(struct fg_numbering *numbering);

#endif
