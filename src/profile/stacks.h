/* stacks.h: every distinct call path, stored once. */
#ifndef FG_STACKS_H
#define FG_STACKS_H

#include "profile/frames.h"

typedef uint32_t fg_stack_id;

#define FG_ROOT_STACK ((fg_stack_id)0)
#define FG_NO_STACK UINT32_MAX

struct fg_stack {
    fg_stack_id parent;
    fg_frame_id frame;
};

struct fg_stacks {
    FG_VECTOR(struct fg_stack) rows;
    struct fg_index index;
};

void fg_stacks_init(struct fg_stacks *stacks);
void fg_stacks_free(struct fg_stacks *stacks);

/* Returns the path `parent` extended by `frame`, adding it if it is new.
 * A parent's id is always below its children's. */
fg_stack_id fg_stacks_child(struct fg_stacks *stacks, fg_stack_id parent, fg_frame_id frame);

/* Adds all stacks of `from` on top of `base`, and returns their new ids for the caller to free.
 * `frames` maps their frames, with FG_ROOT_FRAME to leave one out, or is NULL to keep them. */
fg_stack_id *fg_stacks_import(struct fg_stacks *stacks, fg_stack_id base,
                              const struct fg_stacks *from, const fg_frame_id *frames);

static inline struct fg_stack fg_stacks_get(const struct fg_stacks *stacks, fg_stack_id id)
{
    return stacks->rows.items[id];
}

#endif
