/* viewer.h: the parts of the screen, and which of them has the user's attention. */
#ifndef FG_TUI_VIEWER_H
#define FG_TUI_VIEWER_H

#include "tui/feed.h"
#include "tui/graph.h"
#include "tui/neighbors.h"
#include "tui/overview.h"
#include "tui/table.h"

/* What fills the middle of the screen. */
enum fg_pane { FG_PANE_GRAPH, FG_PANE_TABLE, FG_PANE_NEIGHBORS };

/* Text that covers the screen until it is closed. */
struct fg_text_page {
    struct fg_buffer text; /* empty while it is closed */
    struct fg_list list;   /* whose cursor is the first line in view */
};

struct fg_live {
    struct fg_feed *feed; /* NULL unless the view is live */
    bool is_paused, has_ended;
    uint64_t shown;         /* how much of the latest time is selected while it runs */
    struct fg_error reason; /* why there is nothing to show */
};

struct fg_viewer {
    struct fg_scene scene;
    struct fg_live live;
    struct fg_graph graph;
    struct fg_table table;
    struct fg_neighbors neighbors;
    struct fg_overview overview;
    struct fg_text_page page;

    bool shows_table; /* in place of the graph; the callers and callees cover both */
    bool is_in_overview, is_typing, is_done;
    struct fg_buffer message; /* shown until the next key, or in a live view for a while */
    uint64_t message_time;
};

static inline enum fg_pane fg_viewer_pane(const struct fg_viewer *viewer)
{
    return viewer->neighbors.trail.count ? FG_PANE_NEIGHBORS
           : viewer->shows_table         ? FG_PANE_TABLE
                                         : FG_PANE_GRAPH;
}

static inline bool fg_viewer_has_overview(const struct fg_viewer *viewer)
{
    return fg_scene_has_times(&viewer->scene) || viewer->scene.model.profile.measurements.count;
}

static inline bool fg_viewer_is_running(const struct fg_viewer *viewer)
{
    return viewer->live.feed && !viewer->live.is_paused && !viewer->live.has_ended;
}

/* The frame or the function under the cursor. Its name is empty if there is none. */
struct fg_target {
    struct fg_text name, module;
    bool is_function;
};

struct fg_target fg_viewer_target(const struct fg_viewer *viewer);

/* Takes a new snapshot of a live view, and selects its latest seconds. Unless `needs_all`, it may
 * leave out the stacks of the older ones. The scene must be drawn again before the next key. */
void fg_viewer_refresh(struct fg_viewer *viewer, bool needs_all);

/* Pauses a running view, whose strip would move away from under whatever the user points at. */
void fg_viewer_hold_still(struct fg_viewer *viewer);

void fg_viewer_say(struct fg_viewer *viewer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

void fg_viewer_free(struct fg_viewer *viewer);

#endif
