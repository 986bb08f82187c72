/* boxes.h: the stacks in an SVG of flamegraph.pl or inferno, which has only the drawn boxes. */
#ifndef FG_SVG_BOXES_H
#define FG_SVG_BOXES_H

#include "profile/profile.h"

struct fg_drawn_box {
    double x, y, width;
    uint64_t weight;
    bool has_weight; /* in its title, which --nameattr can replace */
    fg_frame_id frame;
    fg_stack_id stack;
};

struct fg_drawn_boxes {
    struct fg_drawn_box *items;
    size_t count, capacity;
    bool is_differential;
};

/* Adds a box if it has a title, which is usually like "name (1,234 samples, 5.67%)". */
void fg_drawn_boxes_add(struct fg_drawn_boxes *boxes, struct fg_profile *profile,
                        struct fg_text title, struct fg_drawn_box box);

/* Builds the stacks: each box's parent is the box beneath it. */
bool fg_drawn_boxes_stack(struct fg_drawn_boxes *boxes, struct fg_profile *profile,
                          struct fg_error *error);

#endif
