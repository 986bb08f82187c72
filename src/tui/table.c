#include "tui/table.h"

#include "base/number.h"
#include "render/summary/latency.h"
#include "tui/row.h"

#include <math.h>

enum { MAX_TIMED_FUNCTIONS = 3, NUMBER_WIDTH = 9, RISE_COLOR = 0xd75f5f, FALL_COLOR = 0x5f87d7 };

void fg_table_free(struct fg_table *table)
{
    free(table->rows.items);
}

static void draw_latencies(const struct fg_profile *profile, struct fg_area *area)
{
    struct fg_latencies latencies;
    fg_latencies_build(&latencies, profile);
    size_t count = FG_MIN(latencies.count, MAX_TIMED_FUNCTIONS);
    struct fg_area rows = fg_area_take_top(area, count ? (int)count + 1 : 0);
    struct fg_pen heading = fg_pen_at(rows, 0);
    fg_row_add_cell(&heading, NUMBER_WIDTH, FG_BOLD, FG_TEXT("Calls"));
    for (size_t p = 0; p < FG_PERCENTILE_COUNT; p++)
        fg_row_add_cell(&heading, NUMBER_WIDTH, FG_BOLD, fg_text_of(fg_percentile_names[p]));
    if (latencies.count > count)
        fg_pen_printf(&heading, FG_BOLD, "  %zu of %zu functions", count, latencies.count);
    for (size_t i = 0; i < count; i++) {
        const struct fg_latency *latency = &latencies.items[i];
        struct fg_pen pen = fg_pen_at(rows, (int)i + 1);
        fg_row_add_cell(&pen, NUMBER_WIDTH, FG_PLAIN,
                        fg_text_of(fg_number_grouped(latency->count).text));
        for (size_t p = 0; p < FG_PERCENTILE_COUNT; p++)
            fg_row_add_cell(&pen, NUMBER_WIDTH, FG_PLAIN,
                            fg_text_of(fg_number_duration((double)latency->percentiles[p]).text));
        fg_row_add_name(&pen, FG_PLAIN, latency->name, latency->module);
    }
    free(latencies.items);
}

/* Returns whether each function matches the search, for the caller to free, or NULL without one. */
static bool *find_matches(struct fg_scene *scene)
{
    const struct fg_functions *functions = fg_scene_functions(scene);
    if (!scene->hits.frames)
        return NULL;
    bool *matches = FG_NEW(bool, functions->count);
    for (fg_frame_id id = 1; id < scene->subject.profile->frames.rows.count; id++) {
        if (scene->hits.frames[id] && functions->of_frame[id] != FG_NO_FUNCTION)
            matches[functions->of_frame[id]] = true;
    }
    return matches;
}

static fg_frame_key key_of(const struct fg_ranked *row)
{
    return fg_key_of(row->function->name, row->function->module);
}

static int by_size_of_change(const void *left, const void *right, void *extent)
{
    const struct fg_ranked *a = *(const struct fg_ranked *const *)left,
                           *b = *(const struct fg_ranked *const *)right;
    enum fg_extent by = *(const enum fg_extent *)extent;
    int order = FG_COMPARE(fabs(b->shares[by]), fabs(a->shares[by]));
    return order ? order : FG_COMPARE(a, b);
}

static void list_rows(struct fg_table *table, struct fg_scene *scene)
{
    const struct fg_ranking *ranking = fg_scene_ranking(scene);
    const struct fg_function *functions = fg_scene_functions(scene)->items;
    bool *matches = find_matches(scene);
    bool lists_all = !scene->subject.change || scene->state.shows_noise;
    table->rows.count = table->list.cursor = 0;
    for (size_t i = 0; i < ranking->count; i++) {
        const struct fg_ranked *row = &ranking->items[i];
        const uint64_t *totals = row->function->total;
        if ((!totals[FG_WEIGHTS] && !totals[FG_BASELINE_WEIGHTS]) ||
            !(matches ? matches[row->function - functions]
                      : lists_all || row->is_reported[scene->state.extent]))
            continue;
        fg_vector_push(&table->rows, row);
    }
    free(matches);
    if (scene->subject.change && table->rows.count)
        qsort_r(table->rows.items, table->rows.count, sizeof *table->rows.items, by_size_of_change,
                &scene->state.extent);
    for (size_t i = 0; table->chosen && i < table->rows.count; i++)
        table->list.cursor = key_of(table->rows.items[i]) == table->chosen ? i : table->list.cursor;
}

static struct fg_style style_of(const struct fg_scene *scene, const struct fg_ranked *row,
                                enum fg_extent extent, struct fg_style style)
{
    if (!scene->subject.change || style.is_reversed)
        return style;
    if (!row->is_reported[extent])
        return FG_DIM;
    style.ink = (row->shares[extent] > 0) != scene->options.negate ? RISE_COLOR : FALL_COLOR;
    return style;
}

static void draw_row(const struct fg_scene *scene, const struct fg_ranked *row, struct fg_pen pen,
                     struct fg_style style)
{
    const struct fg_function *function = row->function;
    fg_row_add_weight(&pen, scene, style_of(scene, row, FG_SELF, style), row->self,
                      function->self[FG_BASELINE_WEIGHTS]);
    fg_row_add_weight(&pen, scene, style_of(scene, row, FG_TOTAL, style),
                      function->total[FG_WEIGHTS], function->total[FG_BASELINE_WEIGHTS]);
    struct fg_buffer aside = {0};
    if (scene->subject.change && !row->is_reported[scene->state.extent])
        fg_buffer_printf(&aside, "noise");
    else if (row->owned)
        fg_owned_describe_waits(row->owned, &aside);
    fg_row_add_name(&pen, style, function->name,
                    aside.count ? fg_buffer_text(&aside) : function->module);
    fg_buffer_free(&aside);
}

void fg_table_draw(struct fg_table *table, struct fg_scene *scene, struct fg_area area,
                   bool has_focus)
{
    static const char *const headings[] = {[FG_SELF] = "Self", [FG_TOTAL] = "Total"};
    draw_latencies(scene->subject.profile, &area);
    struct fg_pen pen = fg_pen_at(fg_area_take_top(&area, 1), 0);
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++) {
        struct fg_style style = {.is_bold = true, .is_underlined = extent == scene->state.extent};
        fg_row_add_heading(&pen, scene, style, headings[extent]);
        table->end_of_self = extent == FG_SELF ? pen.column : table->end_of_self;
    }
    fg_row_add_name(&pen, FG_BOLD, FG_TEXT("Function"), FG_TEXT(""));
    list_rows(table, scene);
    fg_list_place(&table->list, area, table->rows.count);
    for (size_t i = table->list.first; i < fg_list_end(&table->list); i++)
        draw_row(scene, table->rows.items[i], fg_list_pen(&table->list, i),
                 has_focus && i == table->list.cursor ? FG_REVERSED : FG_PLAIN);
    pen = fg_pen_at(area, 1);
    if (!table->rows.count && scene->subject.change && !scene->hits.frames)
        fg_pen_printf(&pen, FG_DIM, "  No function changed by more than noise; z lists all.");
}

bool fg_table_handle(struct fg_table *table, struct fg_scene *scene, struct fg_keystroke stroke)
{
    bool is_on_heading = stroke.key == FG_KEY_PRESS && stroke.row == table->list.area.top - 1;
    if (is_on_heading || stroke.key == FG_KEY_LEFT || stroke.key == FG_KEY_RIGHT) {
        bool is_self =
            is_on_heading ? stroke.column < table->end_of_self : stroke.key == FG_KEY_LEFT;
        scene->state.extent = is_self ? FG_SELF : FG_TOTAL;
        table->chosen = 0;
        return true;
    }
    if (!fg_list_handle(&table->list, stroke))
        return false;
    table->chosen = table->rows.count ? key_of(fg_table_current(table)) : 0;
    return true;
}
