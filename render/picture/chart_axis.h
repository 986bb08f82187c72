/* chart_axis.h: the times of day under a flame chart. */
#ifndef FG_PICTURE_CHART_AXIS_H
#define FG_PICTURE_CHART_AXIS_H

#include "render/picture/canvas.h"

/* Makes room for the axis, if the picture is a chart and the canvas has a clock. */
void fg_chart_axis_plan(struct fg_canvas *canvas);

/* A chart's widths are weights, so each tick stands at the first sample from its time on, and the
 * ticks are not evenly spaced. `whole` is the weight of the full width. */
void fg_chart_axis_draw(struct fg_canvas *canvas, const struct fg_profile *profile, double whole);

#endif
