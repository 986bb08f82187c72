/* callout_targets.h: the largest changes whose names a comparison's boxes do not show. */
#ifndef FG_PICTURE_CALLOUT_TARGETS_H
#define FG_PICTURE_CALLOUT_TARGETS_H

#include "render/picture/canvas.h"
#include "render/picture/layout.h"
#include "render/picture/shades.h"

enum { FG_MAX_CALLOUTS = 6 };

/* A function whose self weight changed, and the widest box that has the colour of that change. The
 * picture may have left that box out. */
struct fg_callout_target {
    const struct fg_function *function;
    double share;
    struct fg_box box;
};

struct fg_callout_targets {
    struct fg_callout_target items[FG_MAX_CALLOUTS]; /* the largest change first */
    size_t count;
};

/* `rows` is how many rows the picture draws of the tree, as `folds` shortens it. */
void fg_callout_targets_find(struct fg_callout_targets *targets, const struct fg_canvas *canvas,
                             const struct fg_subject *subject, const struct fg_tree *tree,
                             const uint32_t *folds, const struct fg_shades *shades, uint32_t rows);

#endif
