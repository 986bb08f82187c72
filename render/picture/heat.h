/* heat.h: the static picture of a heat map. */
#ifndef FG_PICTURE_HEAT_H
#define FG_PICTURE_HEAT_H

#include "render/picture/canvas.h"
#include "render/picture/heat_grid.h"

/* Gives the canvas its size and headings, and the profile a latency map's percentiles as facts. */
void fg_heat_plan(const struct fg_heat_grid *grid, struct fg_canvas *canvas,
                  struct fg_profile *profile);

void fg_heat_draw(const struct fg_heat_grid *grid, struct fg_canvas *canvas);

#endif
