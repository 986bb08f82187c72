#include "tui/commands.h"

#include "tui/actions.h"
#include "tui/pages.h"

/* What a command needs, as a set. */
enum need {
    STACKS = 1,
    TIMES = 2,
    CHANGE = 4,
    FOLDING = 8,
    CLOCK = 16,
    LIVE = 32,
    RUNNING = 64,
    OUTPUT = 128
};

struct command {
    int key;
    const char *label; /* NULL for another key of the command before it */
    fg_action *run;
    int how;
    unsigned needs;
};

static unsigned what_is_there(const struct fg_viewer *viewer)
{
    const struct fg_scene *scene = &viewer->scene;
    const struct fg_feed *feed = viewer->live.feed;
    return (scene->model.profile.measurements.count ? 0 : STACKS) |
           (fg_scene_has_times(scene) ? TIMES : 0) | (scene->subject.change ? CHANGE : 0) |
           (scene->model.folded ? FOLDING : 0) |
           (scene->model.profile.origin.start.epoch ? CLOCK : 0) | (feed ? LIVE : 0) |
           (feed && !viewer->live.has_ended ? RUNNING : 0) | (feed && feed->output ? OUTPUT : 0);
}

/* `offset` is that of a bool in the state. */
static void toggle(struct fg_viewer *viewer, int offset)
{
    bool *field = (bool *)((char *)&viewer->scene.state + offset);
    *field = !*field;
}

static void toggle_shape(struct fg_viewer *viewer, int offset)
{
    toggle(viewer, offset);
    fg_scene_outdate(&viewer->scene, FG_STALE_SHAPE);
}

static void toggle_shading(struct fg_viewer *viewer, int offset)
{
    toggle(viewer, offset);
    fg_scene_outdate(&viewer->scene, FG_STALE_SELECTION);
}

static void reverse(struct fg_viewer *viewer, int offset)
{
    toggle_shading(viewer, offset);
    viewer->graph.zoom.count = viewer->graph.match = 0;
    viewer->graph.is_placed = false;
}

static void next_widths(struct fg_viewer *viewer, int how)
{
    (void)how;
    viewer->scene.state.widths = (viewer->scene.state.widths + 1) % FG_WIDTHS_COUNT;
}

static void next_extent(struct fg_viewer *viewer, int how)
{
    (void)how;
    viewer->scene.state.extent = (viewer->scene.state.extent + 1) % FG_EXTENT_COUNT;
    viewer->table.chosen = 0;
}

static void begin_search(struct fg_viewer *viewer, int how)
{
    (void)how;
    viewer->is_typing = true;
    viewer->scene.state.search.count = viewer->graph.match = 0;
    fg_scene_outdate(&viewer->scene, FG_STALE_SEARCH);
}

static void toggle_overview_focus(struct fg_viewer *viewer, int how)
{
    (void)how;
    viewer->is_in_overview = !viewer->is_in_overview;
    if (viewer->is_in_overview)
        fg_viewer_hold_still(viewer);
}

static void quit(struct fg_viewer *viewer, int how)
{
    (void)how;
    viewer->is_done = true;
}

static void show_page(struct fg_viewer *viewer, int is_output)
{
    if (is_output)
        fg_page_output(&viewer->page, viewer->live.feed->output);
    else
        fg_page_about(&viewer->page, &viewer->scene);
}

static fg_action show_keys;

#define STATE(member) offsetof(struct fg_view_state, member)

// clang-format off
static const struct command commands[] = {
    {FG_KEY_ENTER, "Zoom to the frame; in a table, show its callers and callees", fg_act_show_neighbors, 0, STACKS},
    {FG_KEY_BACKSPACE, "Zoom out one level", fg_act_zoom_out, 1, STACKS},
    {'0', "Zoom out fully", fg_act_zoom_out, 0, STACKS},
    {FG_KEY_ESCAPE, "Undo one of: search, zoom, filter, baseline, selection", fg_act_go_back},
    {'/', "Search by name or regular expression", begin_search, 0, STACKS},
    {FG_CONTROL('f'), NULL, begin_search, 0, STACKS},
    {'n', "Next match", fg_act_step_match, 1, STACKS},
    {'N', "Previous match", fg_act_step_match, -1, STACKS},
    {'t', "Table of functions, or the graph", fg_act_toggle_table, 0, STACKS},
    {'b', "Callers and callees", fg_act_show_neighbors, 0, STACKS},
    {'f', "Focus on the stacks through the frame", fg_act_add_rule, FG_FOCUS, STACKS},
    {'x', "Ignore the stacks through it", fg_act_add_rule, FG_IGNORE, STACKS},
    {'h', "Hide it from every stack", fg_act_add_rule, FG_HIDE, STACKS},
    {'c', "Copy its name", fg_act_copy, false, STACKS},
    {'C', "Copy its stack", fg_act_copy, true, STACKS},
    {'p', "Pause, or go on", fg_act_pause, 0, RUNNING},
    {' ', NULL, fg_act_pause, 0, RUNNING},
    {'a', "Go to the time strip or the heat map, and back", toggle_overview_focus, 0, TIMES},
    {'\t', NULL, toggle_overview_focus, 0, TIMES},
    {'[', "Select earlier", fg_act_shift_selection, -1, TIMES},
    {']', "Select later", fg_act_shift_selection, 1, TIMES},
    {'+', "Select twice as long", fg_act_resize_selection, 1, TIMES},
    {'-', "Select half as long", fg_act_resize_selection, -1, TIMES},
    {'v', "Keep the selection as the baseline of a comparison", fg_act_keep_baseline, 0, TIMES},
    {'H', "Heat map or time strip", toggle, STATE(shows_map), TIMES},
    {'T', "Time of day, or seconds from the start", toggle, STATE(shows_clock), CLOCK},
    {'e', "Rank, and colour a comparison, by self or total weight", next_extent, 0, STACKS},
    {'w', "Widths from both sides, before or after", next_widths, 0, CHANGE},
    {'z', "Show the changes that may be noise", toggle_shading, STATE(shows_noise), CHANGE},
    {'i', "Flame or icicle graph", toggle, STATE(is_icicle), STACKS},
    {'o', "Order frames by name or weight", toggle, STATE(is_by_weight), STACKS},
    {'r', "Callers first: merge stacks from the leaf", reverse, STATE(is_reversed), STACKS},
    {'m', "Merge threads", toggle_shape, STATE(shape.merges_threads), STACKS},
    {'u', "Fold recursion", toggle_shape, STATE(shape.folds_recursion), STACKS},
    {'I', "Show interpreter frames", toggle_shape, STATE(shape.folds_interpreter), FOLDING},
    {'S', "Save the view as an SVG", fg_act_save, FG_SAVE_SVG, STACKS},
    {'s', "Save the view as folded text", fg_act_save, FG_SAVE_FOLDED, STACKS},
    {'W', "Save all that is held as an SVG", fg_act_save, FG_SAVE_WHOLE, LIVE},
    {'O', "The command's output", show_page, true, OUTPUT},
    {'!', "Warnings, and how it was recorded", show_page, false},
    {'?', "These keys", show_keys},
    {'.', NULL, show_keys},
    {'q', "Quit", quit},
};
// clang-format on

static void add_key_name(int key, struct fg_buffer *text)
{
    const char *name = key == FG_KEY_ENTER       ? "Enter"
                       : key == FG_KEY_BACKSPACE ? "Backspace"
                       : key == FG_KEY_ESCAPE    ? "Esc"
                                                 : (char[]){(char)key, 0};
    fg_buffer_printf(text, "%10s  ", name);
}

static void show_keys(struct fg_viewer *viewer, int how)
{
    (void)how;
    struct fg_buffer *text = &viewer->page.text;
    fg_buffer_printf(text, "%10s  Move. PgUp, PgDn, Home, End and the wheel go further\n",
                     "Arrows");
    fg_buffer_printf(text, "%10s  Click to zoom, right-click to point, drag to select time\n",
                     "Mouse");
    for (size_t i = 0; i < FG_COUNT(commands); i++) {
        if (!commands[i].label || commands[i].needs & ~what_is_there(viewer))
            continue;
        add_key_name(commands[i].key, text);
        fg_buffer_printf(text, "%s\n", commands[i].label);
    }
}

/* Returns false for a key that has no meaning in the prompt, such as an arrow, which ends it. */
static bool type(struct fg_viewer *viewer, int key)
{
    struct fg_buffer *search = &viewer->scene.state.search;
    if (key == FG_KEY_BACKSPACE) {
        while (search->count && !fg_starts_character(search->items[--search->count]))
            continue;
    } else if (key == FG_KEY_ESCAPE || key == FG_CONTROL('u')) {
        search->count = 0;
        viewer->is_typing = key != FG_KEY_ESCAPE;
    } else if (key >= ' ' && key < FG_KEY_NONE) {
        fg_buffer_add_character(search, (uint32_t)key);
    } else {
        viewer->is_typing = false;
        return key == FG_KEY_ENTER;
    }
    fg_scene_outdate(&viewer->scene, FG_STALE_SEARCH);
    return true;
}

static bool handle_in_panes(struct fg_viewer *viewer, struct fg_keystroke stroke)
{
    struct fg_scene *scene = &viewer->scene;
    if (fg_overview_handle(&viewer->overview, scene, stroke, viewer->is_in_overview)) {
        fg_viewer_hold_still(viewer);
        return true;
    }
    viewer->is_in_overview &= stroke.key != FG_KEY_PRESS && stroke.key != FG_KEY_RIGHT_PRESS;
    enum fg_pane pane = fg_viewer_pane(viewer);
    return pane == FG_PANE_GRAPH   ? fg_graph_handle(&viewer->graph, scene, stroke)
           : pane == FG_PANE_TABLE ? fg_table_handle(&viewer->table, scene, stroke)
                                   : fg_neighbors_handle(&viewer->neighbors, stroke);
}

static void run_command(struct fg_viewer *viewer, int key)
{
    for (size_t i = 0; i < FG_COUNT(commands); i++) {
        if (commands[i].key == key && !(commands[i].needs & ~what_is_there(viewer))) {
            commands[i].run(viewer, commands[i].how);
            return;
        }
    }
    if (key >= ' ' && key < FG_KEY_NONE)
        fg_viewer_say(viewer, "That key does nothing here; ? lists the keys");
}

void fg_handle_key(struct fg_viewer *viewer, struct fg_keystroke stroke)
{
    viewer->is_done = stroke.key == FG_KEY_HANGUP;
    if (stroke.key == FG_KEY_REDRAW || viewer->is_done)
        return;
    if (stroke.key != FG_KEY_RELEASE)
        viewer->message.count = 0;
    if (viewer->page.text.count)
        fg_page_handle(&viewer->page, stroke);
    else if (!(viewer->is_typing && type(viewer, stroke.key)) && !handle_in_panes(viewer, stroke))
        run_command(viewer, stroke.key);
}
