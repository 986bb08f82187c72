/* neighbors.h: one function's callers and callees on the screen, by the rules of butterfly.h. */
#ifndef FG_TUI_NEIGHBORS_H
#define FG_TUI_NEIGHBORS_H

#include "profile/butterfly.h"
#include "tui/list.h"
#include "tui/scene.h"

/* All but fg_neighbors_draw act on the lists as they were last drawn. */
struct fg_neighbors {
    struct fg_path trail; /* the functions that were visited, and last the one shown */
    const struct fg_function *function; /* NULL if the scene does not have it */
    FG_VECTOR(struct fg_neighbor) rows[FG_DIRECTION_COUNT];
    struct fg_list lists[FG_DIRECTION_COUNT];
    enum fg_direction side; /* that has the cursor */
};

void fg_neighbors_free(struct fg_neighbors *neighbors);

void fg_neighbors_visit(struct fg_neighbors *neighbors, fg_frame_key function);

void fg_neighbors_draw(struct fg_neighbors *neighbors, struct fg_scene *scene, struct fg_area area,
                       bool has_focus);

/* Handles the arrows and the mouse. */
bool fg_neighbors_handle(struct fg_neighbors *neighbors, struct fg_keystroke stroke);

/* Returns NULL if both lists are empty. */
const struct fg_neighbor *fg_neighbors_current(const struct fg_neighbors *neighbors);

#endif
