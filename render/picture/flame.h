/* flame.h: the static picture of a flame graph, an icicle graph or a flame chart. */
#ifndef FG_PICTURE_FLAME_H
#define FG_PICTURE_FLAME_H

#include "render/picture/canvas.h"
#include "render/picture/layout.h"
#include "render/picture/palette.h"
#include "render/picture/shades.h"

/* Lays the graph out, and gives the canvas its height and footnotes. */
void fg_flame_plan(struct fg_layout *layout, struct fg_canvas *canvas,
                   const struct fg_subject *subject, const struct fg_tree *tree);

/* A comparison has `shades`, and any other graph NULL. */
void fg_flame_draw(const struct fg_layout *layout, struct fg_canvas *canvas,
                   const struct fg_subject *subject, const struct fg_coloring *coloring,
                   const struct fg_shades *shades);

/* Adds a comparison's footnotes: the largest changes, and the method. */
void fg_flame_note_change(struct fg_canvas *canvas, const struct fg_subject *subject);

#endif
