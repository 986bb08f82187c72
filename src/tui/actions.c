#include "tui/actions.h"

#include "base/number.h"
#include "render/picture/heat_axes.h"
#include "tui/save.h"

#include <math.h>

void fg_act_zoom_out(struct fg_viewer *viewer, int levels)
{
    struct fg_graph *graph = &viewer->graph;
    if (fg_viewer_pane(viewer) == FG_PANE_NEIGHBORS) {
        viewer->neighbors.trail.count = levels ? viewer->neighbors.trail.count - 1 : 0;
    } else if (fg_viewer_pane(viewer) == FG_PANE_GRAPH) {
        /* Zooming out to a frame that is no wider would change nothing on the screen. */
        const struct fg_tile *path = graph->tiles.items;
        uint32_t from = graph->tiles.zoomed, to = levels ? from : 0;
        while (to && path[to].total == path[from].total &&
               path[to].total_before == path[from].total_before)
            to--;
        fg_graph_zoom_to(graph, &viewer->scene, to);
    }
}

static void drop_last_rule(struct fg_scene *scene)
{
    free(scene->state.shape.rules.items[--scene->state.shape.rules.count].name);
    fg_scene_outdate(scene, FG_STALE_SHAPE);
}

static void forget_baseline(struct fg_scene *scene)
{
    fg_baseline_forget(&scene->baseline);
    scene->state.extent = FG_SELF;
    fg_scene_outdate(scene, FG_STALE_SELECTION);
}

void fg_act_go_back(struct fg_viewer *viewer, int how)
{
    struct fg_scene *scene = &viewer->scene;
    if (viewer->is_in_overview) {
        viewer->is_in_overview = false;
    } else if (viewer->neighbors.trail.count) {
        viewer->neighbors.trail.count = 0;
    } else if (scene->state.search.count) {
        scene->state.search.count = 0;
        fg_scene_outdate(scene, FG_STALE_SEARCH);
    } else if (!viewer->shows_table && viewer->graph.tiles.zoomed) {
        fg_graph_zoom_to(&viewer->graph, scene, 0);
    } else if (scene->state.shape.rules.count) {
        drop_last_rule(scene);
    } else if (scene->baseline.is_kept) {
        forget_baseline(scene);
    } else if (viewer->live.is_paused) {
        fg_act_pause(viewer, how);
    } else if (scene->state.selection.to && !fg_viewer_is_running(viewer)) {
        fg_scene_select(scene, (struct fg_selection){0});
    } else {
        viewer->shows_table = false;
    }
}

void fg_act_step_match(struct fg_viewer *viewer, int step)
{
    size_t count = fg_graph_step_match(&viewer->graph, &viewer->scene, step);
    if (!count) {
        fg_viewer_say(viewer, viewer->scene.hits.frames ? "No match" : "Press / to search first");
        return;
    }
    viewer->shows_table = viewer->is_in_overview = false;
    viewer->neighbors.trail.count = 0;
    fg_viewer_say(viewer, "Match %s of %s, widest first",
                  fg_number_grouped(viewer->graph.match).text, fg_number_grouped(count).text);
}

void fg_act_toggle_table(struct fg_viewer *viewer, int how)
{
    (void)how;
    viewer->shows_table = fg_viewer_pane(viewer) != FG_PANE_TABLE;
    viewer->neighbors.trail.count = 0;
    viewer->is_in_overview = false;
}

void fg_act_show_neighbors(struct fg_viewer *viewer, int how)
{
    (void)how;
    struct fg_target target = fg_viewer_target(viewer);
    if (target.is_function)
        fg_neighbors_visit(&viewer->neighbors, fg_key_of(target.name, target.module));
    else
        fg_viewer_say(viewer, "Only a function has callers and callees");
    viewer->is_in_overview = false;
}

void fg_act_add_rule(struct fg_viewer *viewer, int kind)
{
    struct fg_shape *shape = &viewer->scene.state.shape;
    struct fg_text name = fg_viewer_target(viewer).name;
    size_t focused = 0;
    for (size_t i = 0; i < shape->rules.count; i++) {
        struct fg_rule rule = shape->rules.items[i];
        if ((int)rule.kind == kind && fg_text_is(name, rule.name))
            return;
        focused += rule.kind == FG_FOCUS;
    }
    if (!name.length) {
        fg_viewer_say(viewer, "Move to a frame first");
    } else if (kind == FG_FOCUS && focused == FG_MAX_FOCUS_RULES) {
        fg_viewer_say(viewer, "At most %d frames can be focused on", FG_MAX_FOCUS_RULES);
    } else {
        fg_vector_push(&shape->rules,
                       (struct fg_rule){(enum fg_rule_kind)kind, fg_text_copy(name)});
        fg_scene_outdate(&viewer->scene, FG_STALE_SHAPE);
    }
}

/* One frame on each line, callers first. */
static void add_stack(const struct fg_viewer *viewer, struct fg_buffer *text)
{
    const struct fg_tile *tiles = viewer->graph.tiles.items;
    struct fg_frame_list path = {0};
    for (uint32_t i = viewer->graph.current; i; i = tiles[i].parent)
        fg_vector_push(&path, tiles[i].frame);
    for (size_t i = 0; i < path.count; i++) {
        fg_frame_id frame = path.items[viewer->scene.state.is_reversed ? i : path.count - 1 - i];
        fg_buffer_printf(text, "%s", i ? "\n" : "");
        fg_buffer_add_printable(text,
                                fg_frames_name(&viewer->scene.subject.profile->frames, frame));
    }
    free(path.items);
}

void fg_act_copy(struct fg_viewer *viewer, int whole_stack)
{
    struct fg_buffer text = {0};
    bool has_stack = whole_stack && fg_viewer_pane(viewer) == FG_PANE_GRAPH;
    if (has_stack)
        add_stack(viewer, &text);
    else
        fg_buffer_add_printable(&text, fg_viewer_target(viewer).name);
    fg_terminal_copy(fg_buffer_text(&text));
    fg_viewer_say(viewer, "Sent the %s to the terminal's clipboard", has_stack ? "stack" : "name");
    fg_buffer_free(&text);
}

void fg_act_save(struct fg_viewer *viewer, int saving)
{
    const struct fg_scene *scene = &viewer->scene;
    struct fg_path zoom = {0};
    struct fg_error error;
    if (saving == FG_SAVE_WHOLE && fg_scene_has_outline(scene))
        fg_viewer_refresh(viewer, true);
    else if (fg_viewer_pane(viewer) == FG_PANE_GRAPH)
        fg_tiles_path(&viewer->graph.tiles, &scene->forest, viewer->graph.tiles.zoomed, &zoom);
    char *path =
        saving == FG_SAVE_WHOLE
            ? fg_save_whole(scene, &error)
            : fg_save_view(scene, &zoom, saving == FG_SAVE_SVG ? &fg_svg_writer : &fg_folded_writer,
                           &error);
    fg_viewer_say(viewer, "%s %s", path ? "Saved" : "Not saved:", path ? path : error.message);
    free(path);
    free(zoom.items);
}

void fg_act_keep_baseline(struct fg_viewer *viewer, int how)
{
    (void)how;
    struct fg_scene *scene = &viewer->scene;
    if (!scene->state.selection.to) {
        fg_viewer_say(viewer, "Select the baseline first: press a, or drag over the time axis");
        return;
    }
    fg_baseline_keep(&scene->baseline, &scene->model, scene->state.selection);
    scene->state.extent = FG_TOTAL;
    fg_scene_outdate(scene, FG_STALE_SELECTION);
    fg_viewer_say(viewer, "Kept as the baseline%s. Red is more, and blue is less",
                  fg_viewer_is_running(viewer) ? "" : "; select what to compare");
}

void fg_act_pause(struct fg_viewer *viewer, int how)
{
    (void)how;
    if (!viewer->live.is_paused) {
        fg_viewer_hold_still(viewer);
        return;
    }
    viewer->live.is_paused = viewer->is_in_overview = viewer->overview.has_cursor = false;
}

/* Moves it back within the recording. */
static void select_period(struct fg_scene *scene, int64_t from, uint64_t length)
{
    const struct fg_model *model = &scene->model;
    struct fg_selection selection = scene->state.selection;
    length = FG_MIN(FG_MAX(length, 1), model->end - model->start);
    selection.from = FG_MIN((uint64_t)FG_MAX(from, (int64_t)model->start), model->end - length);
    selection.to = selection.from + length;
    fg_scene_select(scene, selection);
}

/* Without a selection, it begins with about a tenth, at that end from which it would move. */
void fg_act_shift_selection(struct fg_viewer *viewer, int direction)
{
    struct fg_scene *scene = &viewer->scene;
    fg_viewer_hold_still(viewer);
    struct fg_selection old = scene->state.selection;
    uint64_t length = old.to ? old.to - old.from
                             : (uint64_t)fg_round_step(
                                   fmax((double)(scene->model.end - scene->model.start) / 15, 1));
    int64_t step = (int64_t)(viewer->live.feed ? FG_MIN(length, FG_SECOND) : length);
    viewer->overview.has_cursor = false;
    select_period(scene,
                  old.to          ? (int64_t)old.from + direction * step
                  : direction > 0 ? 0
                                  : INT64_MAX,
                  length);
}

void fg_act_resize_selection(struct fg_viewer *viewer, int direction)
{
    struct fg_scene *scene = &viewer->scene;
    struct fg_selection old = scene->state.selection;
    uint64_t length = fg_selection_length(old, &scene->model);
    uint64_t wanted = direction > 0 ? 2 * length : length / 2;
    if (fg_viewer_is_running(viewer)) {
        viewer->live.shown = FG_MAX(wanted, viewer->live.feed->interval);
        fg_viewer_refresh(viewer, false);
        return;
    }
    int64_t from = (int64_t)(old.to ? old.from : scene->model.start);
    select_period(scene, from + ((int64_t)length - (int64_t)wanted) / 2, wanted);
}
