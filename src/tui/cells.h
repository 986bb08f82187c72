/* cells.h: the cells of the time strip or the heat map, and the selections that they stand for.
 * A strip is treated as a subsecond map with one row. */
#ifndef FG_TUI_CELLS_H
#define FG_TUI_CELLS_H

#include "render/picture/heat_grid.h"
#include "tui/scene.h"

struct fg_cell {
    size_t column, row; /* rows count from the bottom */
};

struct fg_cells {
    const struct fg_model *model; /* whose time they cover */
    bool is_map;
    struct fg_heat_grid grid; /* a strip has only its sizes, its times and its edges */
    double *weights;          /* of a strip's columns */
    double *matched;          /* by cell, as in the grid: the weight that the search found */
};

/* Fills zeroed cells, which are to be freed even if this fails. A strip has at most `columns`, and
 * a map about as many rows as `rows`. */
bool fg_cells_build(struct fg_cells *cells, const struct fg_scene *scene, unsigned columns,
                    unsigned rows, struct fg_error *error);
void fg_cells_free(struct fg_cells *cells);

/* A rectangle of a latency map, and otherwise all the time from one cell to the other. */
struct fg_selection fg_cells_select(const struct fg_cells *cells, struct fg_cell a,
                                    struct fg_cell b);

/* Whether any part of the cell is selected. */
bool fg_cells_are_selected(const struct fg_cells *cells, struct fg_cell cell,
                           struct fg_selection selection);

#endif
