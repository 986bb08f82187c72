#include "tui/overview.h"

#include "render/picture/heat_axes.h"
#include "render/summary/latency.h"
#include "tui/phrases.h"

#include <math.h>

enum { LABEL_WIDTH = 9, MAX_CELL_WIDTH = 8, TICK_SPACING = 12, EIGHTHS = 8 };
enum { BAR_COLOR = 0xd7875f, SELECTED_COLOR = 0x5fafff, SELECTED_FILL = 0x005f87 };

void fg_overview_free(struct fg_overview *overview)
{
    fg_cells_free(&overview->cells);
}

/* A map takes two fifths of the screen, or all of it where there are no stacks to show. */
static struct fg_area choose_room(const struct fg_scene *scene, struct fg_area area)
{
    bool is_map = scene->state.shows_map, is_alone = scene->model.profile.measurements.count;
    int rows = is_alone ? area.height - 1 : is_map ? area.height * 2 / 5 : 2 + area.height / 40;
    int labels = is_map ? LABEL_WIDTH : 0;
    return (struct fg_area){area.top, labels, FG_MAX(rows, 2), FG_MAX(area.width - labels, 2)};
}

static void rebuild(struct fg_overview *overview, const struct fg_scene *scene, struct fg_area room)
{
    if (overview->version == scene->timed_version && overview->room.left == room.left &&
        overview->room.height == room.height && overview->room.width == room.width)
        return;
    const struct fg_heat_grid *grid = &overview->cells.grid;
    overview->has_cursor &= overview->room.left == room.left;
    overview->version = scene->timed_version;
    overview->room = room;
    fg_cells_free(&overview->cells);
    overview->is_built = fg_cells_build(&overview->cells, scene, (unsigned)room.width,
                                        (unsigned)room.height, &overview->problem);
    if (!overview->is_built)
        return;
    overview->cell_width = FG_MIN(FG_MAX(room.width / (int)grid->columns, 1), MAX_CELL_WIDTH);
    overview->has_cursor &=
        overview->cursor.column < grid->columns && overview->cursor.row < grid->rows;
    overview->is_dragging &= overview->has_cursor;
    overview->anchor = overview->cursor;
}

/* It starts on the selection, or else on the highest value or the tallest bar. */
static void place_cursor(struct fg_overview *overview, struct fg_selection selection)
{
    const struct fg_cells *cells = &overview->cells;
    const struct fg_heat_grid *grid = &cells->grid;
    double best = -1;
    for (size_t i = 0; !overview->has_cursor && i < grid->columns * grid->rows; i++) {
        struct fg_cell cell = {i / grid->rows, i % grid->rows};
        double merit = !cells->is_map     ? cells->weights[i]
                       : grid->is_latency ? (double)(grid->cells[i] ? cell.row : 0)
                                          : (double)grid->cells[i];
        merit = fg_cells_are_selected(cells, cell, selection) ? INFINITY : merit;
        if (merit > best) {
            best = merit;
            overview->anchor = overview->cursor = cell;
        }
    }
    size_t rows = FG_MIN((size_t)overview->room.height, grid->rows), row = overview->cursor.row;
    overview->first_row = FG_MIN(overview->first_row, FG_MIN(row, grid->rows - rows));
    overview->first_row = FG_MAX(overview->first_row, row + 1 - FG_MIN(rows, row + 1));
}

static void draw_cell(const struct fg_overview *overview, size_t column, int row,
                      struct fg_style style, const char *glyph)
{
    struct fg_pen pen = fg_pen_at(overview->plot, overview->plot.height - 1 - row);
    fg_pen_take(&pen, (int)column * overview->cell_width);
    for (int i = 0; i < overview->cell_width; i++)
        fg_pen_write(&pen, style, fg_text_of(glyph));
}

/* The first and the last column reach beyond the recording, which must not pass for idle time. */
static double height_of(const struct fg_cells *cells, size_t column)
{
    struct fg_cell cell = {column};
    uint64_t covered = fg_selection_length(fg_cells_select(cells, cell, cell), cells->model);
    return cells->weights[column] / fmax((double)covered, (double)cells->grid.column_time / 2);
}

static void draw_strip(const struct fg_overview *overview, const struct fg_scene *scene)
{
    static const char *const bars[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const struct fg_cells *cells = &overview->cells;
    double highest = 0;
    for (size_t column = 0; column < cells->grid.columns; column++)
        highest = fmax(highest, height_of(cells, column));
    for (size_t column = 0; column < cells->grid.columns; column++) {
        if (cells->weights[column] <= 0)
            continue;
        double rows = overview->plot.height * height_of(cells, column) / highest;
        double matched = rows * cells->matched[column] / cells->weights[column];
        bool is_selected =
            fg_cells_are_selected(cells, (struct fg_cell){column}, scene->state.selection);
        for (int row = 0; row < rows; row++) {
            bool is_match = matched > (row ? row + 0.5 : 0);
            fg_color ink = is_match ? FG_MATCH_COLOR : is_selected ? SELECTED_COLOR : BAR_COLOR;
            draw_cell(
                overview, column, row,
                (struct fg_style){.ink = ink, .is_underlined = is_match && !fg_screen_colors()},
                bars[(int)fmin(ceil((rows - row) * EIGHTHS), EIGHTHS)]);
        }
    }
}

static void add_value(const struct fg_overview *overview, double value, struct fg_buffer *text)
{
    const char *unit = overview->cells.grid.value_unit;
    if (unit)
        fg_buffer_printf(text, "%.4g%s%s", value, *unit ? " " : "", unit);
    else
        fg_buffer_printf(text, "%s", fg_round_time_name(value, 3).text);
}

static void label_row(const struct fg_overview *overview, int row, double edge)
{
    struct fg_buffer label = {0};
    add_value(overview, edge, &label);
    struct fg_pen pen = {overview->plot.top + overview->plot.height - 1 - row, 0, LABEL_WIDTH - 1};
    fg_pen_write_right(&pen, FG_DIM, fg_buffer_text(&label));
    fg_buffer_free(&label);
}

/* The glyph shows the count too, since the darkest colours would vanish on a dark terminal. */
static void draw_map(const struct fg_overview *overview, const struct fg_scene *scene)
{
    static const char *const glyphs[] = {"░", "▒", "▓", "█"};
    enum { FIRST_SHADE = 2 };
    const struct fg_cells *cells = &overview->cells;
    const struct fg_heat_grid *grid = &cells->grid;
    for (int row = 0; row < overview->plot.height; row++) {
        struct fg_cell cell = {.row = overview->first_row + (size_t)row};
        label_row(overview, row, grid->edges[cell.row]);
        for (; cell.column < grid->columns; cell.column++) {
            size_t i = cell.column * grid->rows + cell.row;
            bool is_selected = fg_cells_are_selected(cells, cell, scene->state.selection);
            struct fg_style style = {
                .ink = cells->matched[i] > 0 ? FG_MATCH_COLOR
                                             : fg_heat_color(FIRST_SHADE + grid->shades[i] / 2U),
                .fill = is_selected ? SELECTED_FILL : 0,
                .is_underlined = (is_selected || cells->matched[i] > 0) && !fg_screen_colors()};
            draw_cell(overview, cell.column, row, style,
                      grid->cells[i] ? glyphs[grid->shades[i] * FG_COUNT(glyphs) / FG_RAMP_SIZE]
                                     : " ");
        }
    }
}

static void draw_ticks(const struct fg_overview *overview, const struct fg_scene *scene,
                       struct fg_pen axis)
{
    const struct fg_heat_grid *grid = &overview->cells.grid;
    struct fg_time_of_day clock = fg_scene_clock(scene);
    double per_column = (double)grid->column_time / overview->cell_width;
    uint64_t step = fg_time_round_step(TICK_SPACING * per_column),
             end = grid->start + grid->columns * grid->column_time;
    for (uint64_t time = fg_time_round_up(clock, grid->start, step);
         time >= grid->start && time < end; time += step) {
        struct fg_pen pen = axis;
        fg_pen_take(&pen, (int)((double)(time - grid->start) / per_column));
        char *label = fg_format("▏%s", clock.epoch ? fg_time_tick(clock, time, step).text
                                                   : fg_round_time_name((double)time, 9).text);
        if (fg_text_columns(fg_text_of(label)) <= fg_pen_room(&pen))
            fg_pen_write(&pen, FG_DIM, fg_text_of(label));
        free(label);
    }
}

/* The selection is marked here, so that it shows without colour too. */
static void draw_axis(const struct fg_overview *overview, const struct fg_scene *scene,
                      struct fg_pen axis)
{
    const struct fg_heat_grid *grid = &overview->cells.grid;
    struct fg_selection selection = scene->state.selection;
    draw_ticks(overview, scene, axis);
    for (size_t column = 0; column < grid->columns; column++) {
        uint64_t from = grid->start + column * grid->column_time;
        struct fg_pen pen = fg_pen_take(&axis, overview->cell_width);
        if (from < selection.to && selection.from < from + grid->column_time)
            fg_pen_highlight(pen);
    }
}

static void draw_cursor(const struct fg_overview *overview)
{
    struct fg_cell cursor = overview->cursor;
    int first = (int)(cursor.row - overview->first_row);
    for (int row = first; row < (overview->cells.is_map ? first + 1 : overview->plot.height); row++)
        draw_cell(overview, cursor.column, row, FG_REVERSED, "+");
}

void fg_overview_draw(struct fg_overview *overview, const struct fg_scene *scene,
                      struct fg_area *area, bool has_focus)
{
    rebuild(overview, scene, choose_room(scene, *area));
    overview->plot = (struct fg_area){0};
    if (!overview->is_built) {
        struct fg_pen pen = fg_pen_at(fg_area_take_top(area, 1), 0);
        fg_pen_write_cut(&pen, FG_DIM, fg_text_of(overview->problem.message));
        return;
    }
    place_cursor(overview, scene->state.selection);
    struct fg_area room = overview->room;
    bool is_map = overview->cells.is_map;
    overview->plot = fg_area_take_top(
        area, is_map ? FG_MIN(room.height, (int)overview->cells.grid.rows) : room.height);
    overview->plot.left = room.left;
    overview->plot.width -= room.left;
    (is_map ? draw_map : draw_strip)(overview, scene);
    struct fg_pen axis = fg_pen_at(fg_area_take_top(area, 1), 0);
    fg_pen_take(&axis, room.left);
    draw_axis(overview, scene, axis);
    if (has_focus)
        draw_cursor(overview);
}

static size_t clamp(ptrdiff_t index, size_t count)
{
    return (size_t)FG_MIN(FG_MAX(index, 0), (ptrdiff_t)count - 1);
}

static void put_cursor(struct fg_overview *overview, ptrdiff_t column, ptrdiff_t row)
{
    const struct fg_heat_grid *grid = &overview->cells.grid;
    overview->cursor = (struct fg_cell){clamp(column, grid->columns), clamp(row, grid->rows)};
    overview->has_cursor = true;
}

static void select_to_cursor(const struct fg_overview *overview, struct fg_scene *scene)
{
    if (fg_scene_has_times(scene))
        fg_scene_select(scene,
                        fg_cells_select(&overview->cells, overview->anchor, overview->cursor));
}

static bool drag(struct fg_overview *overview, struct fg_scene *scene, struct fg_keystroke stroke)
{
    struct fg_area plot = overview->plot;
    bool is_press = stroke.key == FG_KEY_PRESS;
    bool is_on_axis = stroke.row == plot.top + plot.height;
    if (is_press ? !fg_area_has_row(plot, stroke.row) && !is_on_axis : !overview->is_dragging)
        return false;
    put_cursor(overview, (stroke.column - plot.left) / overview->cell_width,
               (ptrdiff_t)overview->first_row + plot.top + plot.height - 1 - stroke.row);
    overview->anchor = is_press ? overview->cursor : overview->anchor;
    overview->is_dragging = is_press;
    select_to_cursor(overview, scene);
    return true;
}

static bool move(struct fg_overview *overview, struct fg_scene *scene, struct fg_keystroke stroke)
{
    enum { PAGE = 10, FAR = FG_MAX_HEAT_COLUMNS };
    static const struct {
        int key, across, up;
    } steps[] = {
        {FG_KEY_LEFT, -1},    {FG_KEY_RIGHT, 1},       {FG_KEY_UP, 0, 1},
        {FG_KEY_DOWN, 0, -1}, {FG_KEY_PAGE_UP, -PAGE}, {FG_KEY_PAGE_DOWN, PAGE},
        {FG_KEY_HOME, -FAR},  {FG_KEY_END, FAR},       {FG_KEY_ENTER},
    };
    for (size_t i = 0; i < FG_COUNT(steps); i++) {
        if (steps[i].key != stroke.key)
            continue;
        put_cursor(overview, (ptrdiff_t)overview->cursor.column + steps[i].across,
                   (ptrdiff_t)overview->cursor.row + steps[i].up);
        overview->anchor = stroke.is_shifted ? overview->anchor : overview->cursor;
        if (stroke.is_shifted || stroke.key == FG_KEY_ENTER)
            select_to_cursor(overview, scene);
        return true;
    }
    return false;
}

bool fg_overview_handle(struct fg_overview *overview, struct fg_scene *scene,
                        struct fg_keystroke stroke, bool has_focus)
{
    if (!overview->plot.height)
        return false;
    if (stroke.key == FG_KEY_PRESS || stroke.key == FG_KEY_RELEASE)
        return drag(overview, scene, stroke);
    return has_focus && move(overview, scene, stroke);
}

void fg_overview_describe(const struct fg_overview *overview, const struct fg_scene *scene,
                          struct fg_buffer *place, struct fg_buffer *contents)
{
    const struct fg_cells *cells = &overview->cells;
    const struct fg_heat_grid *grid = &cells->grid;
    struct fg_cell cell = overview->cursor;
    struct fg_selection own = fg_cells_select(cells, cell, cell);
    fg_phrase_period(scene, own, " to ", place);
    if (!cells->is_map) {
        fg_format_amount(&scene->format, contents, (uint64_t)round(cells->weights[cell.column]));
        return;
    }
    uint64_t count = grid->cells[cell.column * grid->rows + cell.row];
    fg_buffer_printf(contents, "count %s", fg_number_grouped(count).text);
    if (!grid->is_latency)
        return;
    fg_buffer_printf(place, " · ");
    add_value(overview, own.min_latency, place);
    fg_buffer_printf(place, " to ");
    add_value(overview, own.max_latency, place);
    const double values[] = {grid->median, grid->p90, grid->p99, grid->max};
    for (size_t i = 0; i < FG_PERCENTILE_COUNT; i++) {
        fg_buffer_printf(contents, "%s%s ", i ? ", " : " · of all: ", fg_percentile_names[i]);
        add_value(overview, values[i], contents);
    }
}
