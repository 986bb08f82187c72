#include "tui/graph.h"

#include "render/picture/palette.h"

enum { MIN_MATCH_COLUMNS = 12, WHEEL_ROWS = 3, CURSOR_COLOR = 0xffffff };

void fg_graph_free(struct fg_graph *graph)
{
    free(graph->zoom.items);
    free(graph->cursor.items);
    fg_tiles_free(&graph->tiles);
}

static void lay_out(struct fg_graph *graph, const struct fg_scene *scene)
{
    const struct fg_change *change = scene->subject.change;
    enum fg_widths widths = change ? scene->state.widths : FG_WIDTHS_AFTER;
    fg_tiles_lay_out(&graph->tiles, &scene->forest,
                     &(struct fg_tiling){.zoom = &graph->zoom,
                                         .columns = graph->area.width,
                                         .after = widths != FG_WIDTHS_BEFORE,
                                         .before = widths != FG_WIDTHS_AFTER ? change->scale : 0,
                                         .is_by_weight = scene->state.is_by_weight});
    graph->depths = fg_vector_last(&graph->tiles).depth + 1;
}

static uint32_t widest_child(const struct fg_tiles *tiles, uint32_t parent)
{
    const struct fg_tile *tile = &tiles->items[parent];
    uint32_t widest = tile->child_count ? tile->first_child : parent;
    for (uint32_t i = tile->first_child; i < tile->first_child + tile->child_count; i++)
        widest = tiles->items[i].size > tiles->items[widest].size ? i : widest;
    return widest;
}

/* The rows in which most of the width ends, and of those the nearest to the root. Only frames that
 * are wide enough to read count, or a thin tower would draw the eye to nothing. */
static uint32_t find_hottest_rows(const struct fg_graph *graph)
{
    enum { MIN_COLUMNS = 4 };
    const struct fg_tiles *tiles = &graph->tiles;
    uint32_t rows = (uint32_t)graph->area.height, best = 0;
    int *covered = FG_NEW(int, graph->depths + rows), most = 0;
    for (size_t i = 0; i < tiles->count; i++) {
        int width = tiles->items[i].right - tiles->items[i].left;
        covered[tiles->items[i].depth] += width >= MIN_COLUMNS ? width : 0;
    }
    for (uint32_t first = 0; first < graph->depths; first++) {
        if (covered[first] - covered[first + rows] > most) {
            most = covered[first] - covered[first + rows];
            best = first;
        }
    }
    free(covered);
    return best;
}

static void place_cursor(struct fg_graph *graph, const struct fg_scene *scene)
{
    const struct fg_tiles *tiles = &graph->tiles;
    uint32_t rows = (uint32_t)FG_MAX(graph->area.height, 1);
    if (graph->is_placed) {
        graph->current = fg_tiles_find(tiles, &scene->forest, &graph->cursor);
    } else {
        graph->scroll = find_hottest_rows(graph);
        graph->current = tiles->zoomed;
        for (uint32_t depth = tiles->zoomed; depth < graph->scroll; depth++)
            graph->current = widest_child(tiles, graph->current);
    }
    uint32_t depth = tiles->items[graph->current].depth;
    graph->scroll =
        FG_MIN(graph->scroll, FG_MIN(depth, graph->depths - FG_MIN(rows, graph->depths)));
    graph->scroll = FG_MAX(graph->scroll, depth + 1 - FG_MIN(rows, depth + 1));
}

/* The row of the area that shows a depth. The mapping is its own inverse. */
static int flip(const struct fg_graph *graph, const struct fg_scene *scene, int row)
{
    return scene->state.is_icicle ? row : graph->area.height - 1 - row;
}

static unsigned shade_of(const struct fg_graph *graph, const struct fg_scene *scene,
                         const struct fg_tile *tile)
{
    fg_stack_id stack = graph->tiles.members.items[tile->first_member].stack;
    return scene->subject.change ? scene->contrast.shades.real[scene->state.extent][stack]
                                 : FG_RAMP_MIDDLE;
}

/* Without colour a box needs both its edges, and a change needs its sign. */
static void draw_tile(const struct fg_graph *graph, const struct fg_scene *scene,
                      const struct fg_tile *tile, struct fg_style style, bool has_cursor)
{
    struct fg_pen pen =
        fg_pen_at(graph->area, flip(graph, scene, (int)tile->depth - (int)graph->scroll));
    fg_pen_take(&pen, tile->left);
    pen = fg_pen_take(&pen, tile->right - tile->left);
    unsigned shade = shade_of(graph, scene, tile);
    bool is_boxed = !fg_screen_colors() && fg_pen_room(&pen) > 1;
    fg_pen_write(&pen, style, fg_text_of(has_cursor ? "▸" : is_boxed ? "[" : "▏"));
    if (is_boxed)
        fg_pen_write_right(&pen, style, FG_TEXT("]"));
    if (shade != FG_RAMP_MIDDLE && (is_boxed || !tile->total != !tile->total_before))
        fg_pen_write(&pen, style, fg_text_of(shade > FG_RAMP_MIDDLE ? "+" : "−"));
    const struct fg_frames *frames = &scene->forest.profile->frames;
    if (fg_pen_room(&pen) > 2)
        fg_pen_write_name(&pen, style,
                          tile->depth ? fg_frames_name(frames, tile->frame) : FG_TEXT("all"));
    fg_pen_fill(&pen, style);
}

static void draw_tiles(const struct fg_graph *graph, const struct fg_scene *scene, bool has_focus)
{
    const struct fg_tiles *tiles = &graph->tiles;
    struct fg_frame_list frames = {0};
    for (size_t i = 0; i < tiles->count; i++)
        fg_vector_push(&frames, tiles->items[i].frame);
    struct fg_coloring coloring;
    struct fg_subject drawn = {.profile = scene->forest.profile, .options = &scene->options};
    fg_coloring_build(&coloring, &drawn, frames.items, frames.count);
    for (size_t i = 0; i < tiles->count; i++) {
        const struct fg_tile *tile = &tiles->items[i];
        bool is_match = scene->hits.frames && scene->hits.frames[tile->frame];
        bool has_cursor = has_focus && i == graph->current;
        fg_color own = scene->subject.change
                           ? fg_change_color(shade_of(graph, scene, tile), scene->options.negate)
                           : coloring.of_frame[tile->frame];
        draw_tile(graph, scene, tile,
                  (struct fg_style){.fill = has_cursor ? CURSOR_COLOR
                                            : is_match ? FG_MATCH_COLOR
                                                       : own,
                                    .is_bold = is_match || has_cursor,
                                    .is_underlined = is_match && !fg_screen_colors(),
                                    .is_reversed = has_cursor && fg_screen_colors() < 256},
                  has_cursor);
    }
    free(coloring.of_frame);
    free(frames.items);
}

static void note_hidden_rows(const struct fg_graph *graph, int row, uint32_t count)
{
    struct fg_pen pen = fg_pen_at(graph->area, row);
    char *text = fg_format(" %s %u more ", row ? "↓" : "↑", count);
    if (count)
        fg_pen_write_right(&pen, FG_PLAIN, fg_text_of(text));
    free(text);
}

void fg_graph_draw(struct fg_graph *graph, const struct fg_scene *scene, bool has_focus)
{
    struct fg_area area = graph->area;
    lay_out(graph, scene);
    place_cursor(graph, scene);
    if (fg_profile_is_empty(scene->subject.profile))
        return;
    draw_tiles(graph, scene, has_focus);
    uint32_t end = FG_MIN(graph->scroll + (uint32_t)area.height, graph->depths);
    note_hidden_rows(graph, flip(graph, scene, 0), graph->scroll);
    note_hidden_rows(graph, flip(graph, scene, area.height - 1), graph->depths - end);
}

static void go_to(struct fg_graph *graph, const struct fg_scene *scene, uint32_t tile)
{
    fg_tiles_path(&graph->tiles, &scene->forest, tile, &graph->cursor);
    graph->is_placed = true;
}

void fg_graph_zoom_to(struct fg_graph *graph, const struct fg_scene *scene, uint32_t tile)
{
    enum { ROWS_OF_CONTEXT = 1 };
    uint32_t depth = graph->tiles.items[tile].depth;
    fg_tiles_path(&graph->tiles, &scene->forest, tile, &graph->zoom);
    go_to(graph, scene, tile);
    graph->scroll = depth - FG_MIN(depth, ROWS_OF_CONTEXT);
    graph->is_placed = tile;
}

/* Moves so many rows away from the root, along the widest frames, or else towards it. */
static void climb(struct fg_graph *graph, const struct fg_scene *scene, int rows)
{
    uint32_t tile = graph->current;
    for (int i = 0; i < abs(rows); i++)
        tile = rows > 0 ? widest_child(&graph->tiles, tile) : graph->tiles.items[tile].parent;
    go_to(graph, scene, tile);
}

static void scroll(struct fg_graph *graph, const struct fg_scene *scene, int rows)
{
    graph->scroll = (uint32_t)FG_MAX((int)graph->scroll + rows, 0);
    climb(graph, scene, rows);
}

static void step_aside(struct fg_graph *graph, const struct fg_scene *scene, int step)
{
    uint32_t next = graph->current + (uint32_t)step;
    bool exists = next < graph->tiles.count &&
                  graph->tiles.items[next].depth == fg_graph_current(graph)->depth;
    go_to(graph, scene, exists ? next : graph->current);
}

static bool click(struct fg_graph *graph, const struct fg_scene *scene, struct fg_keystroke stroke)
{
    if (!fg_area_has_row(graph->area, stroke.row))
        return false;
    uint32_t depth = graph->scroll + (uint32_t)flip(graph, scene, stroke.row - graph->area.top);
    for (uint32_t i = 0; i < graph->tiles.count; i++) {
        const struct fg_tile *tile = &graph->tiles.items[i];
        if (tile->depth == depth && tile->left <= stroke.column && stroke.column < tile->right)
            (stroke.key == FG_KEY_PRESS ? fg_graph_zoom_to : go_to)(graph, scene, i);
    }
    return true;
}

bool fg_graph_handle(struct fg_graph *graph, const struct fg_scene *scene,
                     struct fg_keystroke stroke)
{
    int up = scene->state.is_icicle ? -1 : 1, page = FG_MAX(graph->area.height - 2, 1);
    switch (stroke.key) {
    case FG_KEY_LEFT:
    case FG_KEY_RIGHT:
        step_aside(graph, scene, stroke.key == FG_KEY_LEFT ? -1 : 1);
        return true;
    case FG_KEY_UP:
    case FG_KEY_DOWN:
        climb(graph, scene, stroke.key == FG_KEY_UP ? up : -up);
        return true;
    case FG_KEY_PAGE_UP:
    case FG_KEY_PAGE_DOWN:
        scroll(graph, scene, (stroke.key == FG_KEY_PAGE_UP ? up : -up) * page);
        return true;
    case FG_KEY_WHEEL_UP:
    case FG_KEY_WHEEL_DOWN:
        scroll(graph, scene, (stroke.key == FG_KEY_WHEEL_UP ? up : -up) * WHEEL_ROWS);
        return true;
    case FG_KEY_HOME:
    case FG_KEY_END:
        climb(graph, scene, (stroke.key == FG_KEY_END ? 1 : -1) * (int)graph->depths);
        return true;
    case FG_KEY_ENTER:
        fg_graph_zoom_to(graph, scene, graph->current);
        return true;
    case FG_KEY_PRESS:
    case FG_KEY_RIGHT_PRESS:
        return click(graph, scene, stroke);
    default:
        return false;
    }
}

/* Zooms no further into the cursor's path than it takes to make its frame readable. */
static void reveal_cursor(struct fg_graph *graph, const struct fg_scene *scene)
{
    size_t low = 0, high = graph->cursor.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        fg_path_assign(&graph->zoom, &graph->cursor, middle);
        lay_out(graph, scene);
        const struct fg_tile *tile =
            &graph->tiles.items[fg_tiles_find(&graph->tiles, &scene->forest, &graph->cursor)];
        if (tile->depth == graph->cursor.count && tile->size >= MIN_MATCH_COLUMNS)
            high = middle;
        else
            low = middle + 1;
    }
    fg_path_assign(&graph->zoom, &graph->cursor, low);
    graph->scroll = (uint32_t)FG_MAX((int)graph->cursor.count - graph->area.height / 3, 0);
    graph->is_placed = true;
}

size_t fg_graph_step_match(struct fg_graph *graph, const struct fg_scene *scene, int step)
{
    struct fg_stack_list matches = {0};
    if (scene->hits.frames)
        fg_forest_list_matches(&scene->forest, scene->hits.stacks, &matches);
    if (matches.count) {
        size_t from = graph->match ? graph->match - 1 : step > 0 ? matches.count - 1 : 0;
        graph->match = (from + matches.count + (size_t)step) % matches.count + 1;
        fg_forest_path_to_match(&scene->forest, matches.items[graph->match - 1], scene->hits.frames,
                                &graph->cursor);
        reveal_cursor(graph, scene);
    }
    free(matches.items);
    return matches.count;
}
