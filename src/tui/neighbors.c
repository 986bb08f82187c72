#include "tui/neighbors.h"

#include "tui/row.h"

void fg_neighbors_free(struct fg_neighbors *neighbors)
{
    free(neighbors->trail.items);
    for (enum fg_direction side = 0; side < FG_DIRECTION_COUNT; side++)
        free(neighbors->rows[side].items);
}

void fg_neighbors_visit(struct fg_neighbors *neighbors, fg_frame_key function)
{
    fg_vector_push(&neighbors->trail, function);
    memset(neighbors->lists, 0, sizeof neighbors->lists);
}

static const struct fg_function *find_function(const struct fg_functions *functions,
                                               fg_frame_key key)
{
    for (size_t i = 0; i < functions->count; i++) {
        if (fg_key_of(functions->items[i].name, functions->items[i].module) == key)
            return &functions->items[i];
    }
    return NULL;
}

static int by_weight(const void *left, const void *right, void *frames)
{
    const struct fg_neighbor *a = left, *b = right;
    int order = FG_COMPARE(b->total[FG_WEIGHTS], a->total[FG_WEIGHTS]);
    return order ? order
                 : fg_text_compare(fg_frames_name(frames, a->frame),
                                   fg_frames_name(frames, b->frame));
}

/* Only the first level of a wing is needed, which takes one pass and no new stacks. */
static void list_side(struct fg_neighbors *neighbors, struct fg_scene *scene,
                      enum fg_direction side, uint64_t *const totals[2])
{
    const struct fg_profile *profile = scene->subject.profile;
    const struct fg_functions *functions = fg_scene_functions(scene);
    uint32_t index = (uint32_t)(neighbors->function - functions->items);
    struct fg_neighbor *sums = FG_NEW(struct fg_neighbor, profile->frames.rows.count);
    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++) {
        fg_stack_id parent = fg_stacks_get(&profile->stacks, id).parent;
        if (functions->of_total[side == FG_CALLERS ? id : parent] != index)
            continue;
        fg_frame_id frame = fg_stacks_get(&profile->stacks, side == FG_CALLERS ? parent : id).frame;
        sums[frame].frame = frame;
        sums[frame].total[FG_WEIGHTS] += totals[0][id];
        sums[frame].total[FG_BASELINE_WEIGHTS] += totals[1][id];
    }
    for (fg_frame_id id = 1; id < profile->frames.rows.count; id++) {
        if (sums[id].total[FG_WEIGHTS] || sums[id].total[FG_BASELINE_WEIGHTS])
            fg_vector_push(&neighbors->rows[side], sums[id]);
    }
    free(sums);
    if (neighbors->rows[side].count)
        qsort_r(neighbors->rows[side].items, neighbors->rows[side].count, sizeof *sums, by_weight,
                (void *)&profile->frames);
}

static void list_rows(struct fg_neighbors *neighbors, struct fg_scene *scene)
{
    const struct fg_profile *profile = scene->subject.profile;
    neighbors->function =
        find_function(fg_scene_functions(scene), fg_vector_last(&neighbors->trail));
    uint64_t *totals[] = {fg_profile_totals(profile, &profile->columns[FG_WEIGHTS]),
                          fg_profile_totals(profile, &profile->columns[FG_BASELINE_WEIGHTS])};
    for (enum fg_direction side = 0; side < FG_DIRECTION_COUNT; side++) {
        neighbors->rows[side].count = 0;
        if (neighbors->function)
            list_side(neighbors, scene, side, totals);
    }
    free(totals[0]);
    free(totals[1]);
    if (!neighbors->rows[neighbors->side].count)
        neighbors->side = neighbors->side == FG_CALLERS ? FG_CALLEES : FG_CALLERS;
}

static void draw_side(struct fg_neighbors *neighbors, const struct fg_scene *scene,
                      enum fg_direction side, struct fg_area area, bool has_focus)
{
    const struct fg_frames *frames = &scene->subject.profile->frames;
    struct fg_list *list = &neighbors->lists[side];
    struct fg_pen pen = fg_pen_at(fg_area_take_top(&area, 1), 0);
    fg_row_add_heading(&pen, scene, FG_BOLD, "Total");
    fg_pen_printf(&pen, FG_BOLD, "  %s (%zu)", side == FG_CALLERS ? "Callers" : "Callees",
                  neighbors->rows[side].count);
    fg_list_place(list, area, neighbors->rows[side].count);
    for (size_t i = list->first; i < fg_list_end(list); i++) {
        const struct fg_neighbor *row = &neighbors->rows[side].items[i];
        bool is_match = scene->hits.frames && scene->hits.frames[row->frame];
        struct fg_style style = {.ink = is_match ? FG_MATCH_COLOR : 0,
                                 .is_underlined = is_match && !fg_screen_colors(),
                                 .is_reversed =
                                     has_focus && side == neighbors->side && i == list->cursor};
        pen = fg_list_pen(list, i);
        fg_row_add_weight(&pen, scene, style, row->total[FG_WEIGHTS],
                          row->total[FG_BASELINE_WEIGHTS]);
        fg_row_add_name(&pen, style, fg_frames_name(frames, row->frame),
                        fg_frames_module(frames, row->frame));
    }
}

static void draw_function(const struct fg_function *function, const struct fg_scene *scene,
                          struct fg_area area)
{
    struct fg_style style = {.ink = FG_WARNING_COLOR, .is_bold = true};
    struct fg_pen pen = fg_pen_at(area, 1);
    fg_row_add_weight(&pen, scene, style, function->total[FG_WEIGHTS],
                      function->total[FG_BASELINE_WEIGHTS]);
    fg_row_add_name(&pen, style, function->name, function->module);
    pen = fg_pen_at(area, 2);
    fg_row_add_weight(&pen, scene, FG_PLAIN, function->self[FG_WEIGHTS],
                      function->self[FG_BASELINE_WEIGHTS]);
    fg_pen_printf(&pen, FG_PLAIN, "  (self)");
}

void fg_neighbors_draw(struct fg_neighbors *neighbors, struct fg_scene *scene, struct fg_area area,
                       bool has_focus)
{
    enum { FUNCTION_ROWS = 4 };
    list_rows(neighbors, scene);
    struct fg_pen pen = fg_pen_at(area, 1);
    if (!neighbors->function) {
        memset(neighbors->lists, 0, sizeof neighbors->lists);
        fg_pen_printf(&pen, FG_DIM, "  The function is in none of the stacks that are shown.");
        return;
    }
    int room = FG_MAX(area.height - FUNCTION_ROWS, 0);
    int callers = (int)FG_MIN(neighbors->rows[FG_CALLERS].count + 1, (size_t)room),
        callees = (int)FG_MIN(neighbors->rows[FG_CALLEES].count + 1, (size_t)room);
    draw_side(neighbors, scene, FG_CALLERS,
              fg_area_take_top(&area, FG_MIN(callers, FG_MAX(room / 2, room - callees))),
              has_focus);
    draw_function(neighbors->function, scene, fg_area_take_top(&area, FUNCTION_ROWS));
    draw_side(neighbors, scene, FG_CALLEES, area, has_focus);
}

bool fg_neighbors_handle(struct fg_neighbors *neighbors, struct fg_keystroke stroke)
{
    enum fg_direction other = neighbors->side == FG_CALLERS ? FG_CALLEES : FG_CALLERS;
    const struct fg_list *list = &neighbors->lists[neighbors->side];
    bool is_click = stroke.key == FG_KEY_PRESS || stroke.key == FG_KEY_RIGHT_PRESS;
    bool leaves = other == FG_CALLEES ? stroke.key == FG_KEY_DOWN && list->cursor + 1 >= list->count
                                      : stroke.key == FG_KEY_UP && !list->cursor;
    if (leaves || stroke.key == FG_KEY_LEFT || stroke.key == FG_KEY_RIGHT ||
        (is_click && fg_list_handle(&neighbors->lists[other], stroke))) {
        neighbors->side = other;
        return true;
    }
    return fg_list_handle(&neighbors->lists[neighbors->side], stroke);
}

const struct fg_neighbor *fg_neighbors_current(const struct fg_neighbors *neighbors)
{
    enum fg_direction side = neighbors->side;
    return neighbors->rows[side].count ? &neighbors->rows[side].items[neighbors->lists[side].cursor]
                                       : NULL;
}
