/* graph.h: the flame graph on the screen, with its zoom and its cursor. */
#ifndef FG_TUI_GRAPH_H
#define FG_TUI_GRAPH_H

#include "tui/pen.h"
#include "tui/scene.h"
#include "tui/terminal.h"
#include "tui/tiles.h"

/* A zeroed graph is ready. All but fg_graph_draw act on the graph as it was last drawn. */
struct fg_graph {
    struct fg_path zoom, cursor;
    /* Until the user moves, the graph scrolls to its hottest rows and puts the cursor there. */
    bool is_placed;
    uint32_t scroll; /* the depth of the row that is nearest to the root */

    struct fg_area area; /* which its owner sets, even while it is covered */
    struct fg_tiles tiles;
    uint32_t current, depths; /* the cursor's tile, and the number of rows that there are */
    size_t match;             /* the rank of the match that was last gone to, plus one */
};

void fg_graph_free(struct fg_graph *graph);

void fg_graph_draw(struct fg_graph *graph, const struct fg_scene *scene, bool has_focus);

/* Handles the arrows, Enter and the mouse. Returns false for any other key. */
bool fg_graph_handle(struct fg_graph *graph, const struct fg_scene *scene,
                     struct fg_keystroke stroke);

static inline const struct fg_tile *fg_graph_current(const struct fg_graph *graph)
{
    return &graph->tiles.items[graph->current];
}

/* Zooms to a tile, or with 0 out fully. */
void fg_graph_zoom_to(struct fg_graph *graph, const struct fg_scene *scene, uint32_t tile);

/* Goes to the next widest match, or the previous, and zooms as far as it takes to read it. Returns
 * the number of matches. */
size_t fg_graph_step_match(struct fg_graph *graph, const struct fg_scene *scene, int step);

#endif
