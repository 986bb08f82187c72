/* callout_space.h: finding room for labels near their boxes. render/viewer/layout/callout-space.js
 * has the same rules. */
#ifndef FG_PICTURE_CALLOUT_SPACE_H
#define FG_PICTURE_CALLOUT_SPACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Lengths are in pixels. `y` is the distance from the root's edge, so a flame and an icicle are
 * laid out alike. */
struct fg_point {
    double x, y;
};

struct fg_rectangle {
    double x, y, width, height;
};

/* The leader line runs from `anchor`, in a box, to `end`, on the label's edge. */
struct fg_callout {
    struct fg_point anchor, end;
    struct fg_rectangle label;
    bool is_placed;
};

/* A grid that tells what a label would cover. */
struct fg_callout_space {
    double width, row_height;
    size_t rows;
    uint8_t *cells;
};

void fg_callout_space_init(struct fg_callout_space *space, double width, double row_height,
                           size_t rows);
void fg_callout_space_free(struct fg_callout_space *space);

void fg_callout_space_add_box(struct fg_callout_space *space, size_t row, double left, double right,
                              bool is_change);

/* Takes callouts that have an anchor and a label's size, the most important first. A label prefers
 * free space, and never covers a change or another label, so it may be left without a place. */
void fg_callout_space_place(const struct fg_callout_space *space, struct fg_callout *callouts,
                            size_t count);

#endif
