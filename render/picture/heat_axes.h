/* heat_axes.h: choosing a heat map's columns and rows, so that their bounds are round numbers. */
#ifndef FG_PICTURE_HEAT_AXES_H
#define FG_PICTURE_HEAT_AXES_H

#include "base/number.h"
#include "render/picture/heat_grid.h"

/* Rounds up to 1, 2 or 5 times a power of ten. */
double fg_round_step(double value);

/* Bounds and ticks are round, and read better without the zeros of "5.00 ms". */
struct fg_number fg_round_time_name(double nanoseconds, int max_digits);

bool fg_heat_choose_columns(struct fg_heat_grid *grid, const struct fg_profile *profile,
                            const struct fg_measurement *points, size_t count,
                            const struct fg_heat_options *options, struct fg_error *error);

/* The points of a latency map must be sorted by value, and the options in the grid's unit. */
bool fg_heat_choose_rows(struct fg_heat_grid *grid, const struct fg_profile *profile,
                         const struct fg_measurement *points, size_t count,
                         const struct fg_heat_options *options, struct fg_error *error);

#endif
