/* layout.h: the boxes of the static flame graph. */
#ifndef FG_PICTURE_LAYOUT_H
#define FG_PICTURE_LAYOUT_H

#include "render/writer.h"

/* Lengths are shares of the graph's width. */
struct fg_box {
    double left, width;
    fg_stack_id stack;
    uint32_t depth;  /* its row */
    uint32_t frames; /* more than 1 for a folded run, which ends at `stack` */
    uint64_t sums[FG_COLUMN_COUNT];
};

/* Whether a box of a comparison has weight only before, or only after. */
static inline bool fg_box_is_one_sided(const struct fg_box *box)
{
    return !box->sums[FG_WEIGHTS] || !box->sums[FG_BASELINE_WEIGHTS];
}

struct fg_layout {
    FG_VECTOR(struct fg_box) boxes;
    uint32_t rows, rows_left_out;
    double whole; /* the weight that the full width stands for */
};

/* `pixels` is the graph's width. Without --minwidth, the thinnest boxes and the
 * rows that are nearly empty are left out, so that the picture stays small and full.
 * `folds` is from fg_folds_find. */
void fg_layout_build(struct fg_layout *layout, const struct fg_subject *subject,
                     const struct fg_tree *tree, const uint32_t *folds, double pixels);

#endif
