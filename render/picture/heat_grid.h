/* heat_grid.h: the cells of a heat map, and what falls in each. */
#ifndef FG_PICTURE_HEAT_GRID_H
#define FG_PICTURE_HEAT_GRID_H

#include "render/options.h"
#include "render/picture/working_copy.h"

enum { FG_MAX_HEAT_COLUMNS = 10000, FG_MAX_HEAT_ROWS = 2000, FG_MAX_HEAT_CELLS = 2000000 };

struct fg_heat_grid {
    bool is_latency;
    bool has_outlier_row; /* the top row of a linear axis reaches up to the largest value */
    size_t columns, rows;
    uint64_t start, column_time; /* `start` is a multiple of `column_time` */
    double *edges;          /* the rows' bounds from the bottom up, with one more for the top */
    const char *value_unit; /* NULL for nanoseconds */
    uint64_t *cells;        /* column by column */
    uint64_t *queued;       /* how much of each cell is run-queue delays, or NULL */
    uint8_t *shades;        /* of each cell, below FG_RAMP_SIZE */
    struct fg_measurement *points; /* what the cells count; in a latency map, sorted by value */
    size_t point_count;
    uint64_t total, darkest;          /* the count from which cells have the last shade */
    double p1, median, p90, p99, max; /* of a latency map's values; all but p1 omit `queued` */
    double max_queued;                /* the longest run-queue delay */
    double quantum; /* the unit, if every value is a whole number of it, or else 0 */
};

/* What the options leave out is dropped from the copy's timeline, weights and duration too, with
 * a warning. It may also add hints. The grid is to be freed even if this fails. */
bool fg_heat_grid_build(struct fg_heat_grid *grid, struct fg_working_copy *copy,
                        const struct fg_heat_options *options, struct fg_error *error);
void fg_heat_grid_free(struct fg_heat_grid *grid);

/* The row that holds a value, or else the nearest. */
size_t fg_heat_grid_row(const struct fg_heat_grid *grid, double value);

#endif
