/* overview.h: the time strip or the heat map on the screen, in which the user selects. */
#ifndef FG_TUI_OVERVIEW_H
#define FG_TUI_OVERVIEW_H

#include "tui/cells.h"
#include "tui/pen.h"
#include "tui/terminal.h"

/* A zeroed overview is ready. All but fg_overview_draw act on it as it was last drawn. */
struct fg_overview {
    struct fg_cells cells;
    bool is_built;
    struct fg_error problem; /* if it is not */
    uint64_t version;        /* of the scene that it was built from */
    struct fg_area room;     /* that it was built for */

    struct fg_area plot;
    int cell_width;
    size_t first_row; /* a histogram can have more rows than fit */
    struct fg_cell cursor, anchor;
    bool has_cursor, is_dragging;
};

void fg_overview_free(struct fg_overview *overview);

/* Takes the rows that it needs from the top of the area. */
void fg_overview_draw(struct fg_overview *overview, const struct fg_scene *scene,
                      struct fg_area *area, bool has_focus);

/* Handles the mouse, and with the focus the arrows and Enter. Returns false for any other key. */
bool fg_overview_handle(struct fg_overview *overview, struct fg_scene *scene,
                        struct fg_keystroke stroke, bool has_focus);

/* What the cell under the cursor stands for, and what it holds. */
void fg_overview_describe(const struct fg_overview *overview, const struct fg_scene *scene,
                          struct fg_buffer *place, struct fg_buffer *contents);

#endif
