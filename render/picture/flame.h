/* flame.h: the static picture of a flame graph, an icicle graph or a flame chart. */
#ifndef FG_PICTURE_FLAME_H
#define FG_PICTURE_FLAME_H

#include "render/picture/callouts.h"
#include "render/picture/canvas.h"
#include "render/picture/layout.h"
#include "render/picture/palette.h"
#include "render/picture/shades.h"

struct fg_flame {
    struct fg_layout layout;
    const struct fg_shades *shades; /* NULL unless it is a comparison */
    struct fg_callouts callouts;
};

/* Lays the graph out, and gives the canvas its height and footnotes. A comparison borrows `shades`,
 * and any other graph ignores them. */
void fg_flame_plan(struct fg_flame *flame, struct fg_canvas *canvas,
                   const struct fg_subject *subject, const struct fg_profile *unreversed,
                   const struct fg_tree *tree, const struct fg_shades *shades);

void fg_flame_draw(const struct fg_flame *flame, struct fg_canvas *canvas,
                   const struct fg_subject *subject, const struct fg_coloring *coloring);

/* Adds a comparison's footnotes: the largest changes, and the method. */
void fg_flame_note_change(struct fg_canvas *canvas, const struct fg_subject *subject);

#endif
