#include "render/picture/heat.h"

#include "base/number.h"
#include "render/picture/heat_axes.h"

#include <math.h>

enum {
    PLOT_HEIGHT = 400,
    MIN_PLOT_WIDTH = 100,
    AXIS_CHARACTERS = 12,
    CLOCK_CHARACTERS = 15,
    TICK = 4
};

#define MINUTE 60e9
#define HOUR (60 * MINUTE)

struct plot {
    const struct fg_heat_grid *grid;
    struct fg_canvas *canvas;
    double left, bottom, cell_width, cell_height;
};

static struct fg_number time_name(double nanoseconds)
{
    return fg_round_time_name(nanoseconds, 8);
}

static struct fg_number value_name(const struct fg_heat_grid *grid, double value)
{
    if (!grid->value_unit)
        return time_name(value);
    struct fg_number number;
    snprintf(number.text, sizeof number.text, "%.6g%s%s", value, *grid->value_unit ? " " : "",
             grid->value_unit);
    return number;
}

static struct plot plot_of(const struct fg_heat_grid *grid, struct fg_canvas *canvas)
{
    double box = canvas->options->heat.box_size;
    struct plot plot = {grid, canvas,
                        FG_MARGIN + canvas->font_size * 1.5 +
                            AXIS_CHARACTERS * canvas->character_width};
    plot.cell_width = box > 0 ? box
                              : fmax(canvas->width - plot.left - 3 * FG_MARGIN, MIN_PLOT_WIDTH) /
                                    (double)grid->columns;
    plot.cell_height = box > 0 ? box : fmin(PLOT_HEIGHT / (double)grid->rows, 40);
    plot.bottom = fg_canvas_body_top(canvas) + plot.cell_height * (double)grid->rows;
    return plot;
}

void fg_heat_plan(const struct fg_heat_grid *grid, struct fg_canvas *canvas,
                  struct fg_profile *profile)
{
    struct plot plot = plot_of(grid, canvas);
    canvas->body_height = plot.cell_height * (double)grid->rows + canvas->font_size * 3.5;
    canvas->width = fmax(
        canvas->width, floor(plot.left + plot.cell_width * (double)grid->columns + 3 * FG_MARGIN));
    if (!canvas->options->title)
        canvas->title = grid->is_latency ? "Latency Heat Map" : "Subsecond Heat Map";
    if (!canvas->description.count)
        fg_buffer_printf(&canvas->description, "%s value%s", fg_number_grouped(grid->total).text,
                         fg_plural(grid->total));
    const char *labels[] = {"p50", "p99", "max", "longest run-queue delay"};
    double values[] = {grid->median, grid->p99, grid->max, grid->max_queued};
    size_t count = FG_COUNT(labels) - (grid->max_queued == 0);
    bool is_bound = profile->measurements.count &&
                    profile->measurements.items[0].limit > profile->measurements.items[0].value;
    for (size_t i = 0; grid->is_latency && i < count; i++) {
        fg_profile_add_fact(
            profile, labels[i], "%s%s", is_bound ? "< " : "",
            (grid->value_unit ? value_name(grid, values[i]) : fg_number_duration(values[i])).text);
        fg_buffer_printf(&canvas->description, " · %s %s", labels[i],
                         fg_vector_last(&profile->facts).value);
    }
}

static void draw_line(const struct plot *plot, double x, double y, double width, double height)
{
    fg_canvas_open_rectangle(plot->canvas, x, y, width, height);
    fg_xml_format(plot->canvas->xml, "fill", "#%06x", FG_AXIS_COLOR);
    fg_xml_close(plot->canvas->xml);
}

static struct fg_number tick_name(double time, double unit)
{
    struct fg_number number = time_name(time);
    if (time > 0 && unit > 1)
        snprintf(number.text, sizeof number.text, "%.6g %s", time / unit,
                 unit < HOUR ? "min" : "h");
    return number;
}

/* `offset` is the time since the first column began. */
static void draw_tick(const struct plot *plot, double offset, const char *label)
{
    const struct fg_heat_grid *grid = plot->grid;
    struct fg_canvas *canvas = plot->canvas;
    double reach = canvas->options->heat.grid ? plot->cell_height * (double)grid->rows : 0;
    double x = plot->left + plot->cell_width * offset / (double)grid->column_time;
    draw_line(plot, x - 0.5, plot->bottom - reach, 1, reach + TICK);
    fg_canvas_text(canvas, x, plot->bottom + TICK + canvas->font_size * 0.75, "middle",
                   canvas->muted_ink, fg_text_of(label));
}

static void draw_elapsed_ticks(const struct plot *plot, double duration, double min_step)
{
    double unit = duration > 3 * HOUR ? HOUR : duration > 10 * MINUTE ? MINUTE : 1;
    double step = unit * fg_round_step(min_step / unit);
    double start = (double)plot->grid->start, first = ceil(start / step) * step - start;
    for (unsigned tick = 0; first + tick * step <= duration; tick++) {
        double offset = first + tick * step;
        draw_tick(plot, offset, tick_name(start + offset, unit).text);
    }
}

static void draw_clock_ticks(const struct plot *plot, double duration, double min_step)
{
    struct fg_time_of_day clock = plot->canvas->clock;
    uint64_t start = plot->grid->start, step = fg_time_round_step(min_step);
    uint64_t first = fg_time_round_up(clock, start, step) - start;
    for (unsigned tick = 0; (double)first + tick * (double)step < duration; tick++) {
        uint64_t offset = first + tick * step;
        draw_tick(plot, (double)offset, fg_time_tick(clock, start + offset, step).text);
    }
}

static void draw_time_axis(const struct plot *plot)
{
    struct fg_canvas *canvas = plot->canvas;
    bool has_clock = canvas->clock.epoch;
    double width = plot->cell_width * (double)plot->grid->columns;
    double column_time = (double)plot->grid->column_time,
           duration = column_time * (double)plot->grid->columns;
    double room = (has_clock ? CLOCK_CHARACTERS : AXIS_CHARACTERS) * canvas->character_width;
    double min_step = fmax(duration * fmin(room / width, 1), column_time);
    (has_clock ? draw_clock_ticks : draw_elapsed_ticks)(plot, duration, min_step);
    draw_line(plot, plot->left, plot->bottom, width, 1);
    canvas->label.count = 0;
    fg_buffer_printf(&canvas->label, "Time");
    if (has_clock)
        fg_buffer_printf(&canvas->label, " of day (%s)", fg_time_zone(canvas->clock).text);
    fg_canvas_text(canvas, plot->left + width / 2, plot->bottom + canvas->font_size * 2.75,
                   "middle", canvas->ink, fg_buffer_text(&canvas->label));
}

/* Whether the columns begin on the whole seconds of the time axis. */
static bool is_on_seconds(const struct plot *plot)
{
    return plot->grid->column_time % FG_SECOND == 0 && plot->canvas->clock.epoch % FG_SECOND == 0;
}

static void add_column_time(const struct plot *plot, size_t column, struct fg_buffer *text)
{
    struct fg_time_of_day clock = plot->canvas->clock;
    uint64_t time = plot->grid->start + column * plot->grid->column_time;
    unsigned decimals = is_on_seconds(plot)                          ? 0
                        : plot->grid->column_time < FG_SECOND / 1000 ? 6
                                                                     : 3;
    fg_buffer_printf(text, "time %s",
                     clock.epoch ? fg_time_clock(clock, time, decimals).text
                                 : time_name((double)time).text);
}

/* Powers of ten rank highest, then numbers of one digit, then those of two. */
static int roundness(double value)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.5e", fabs(value));
    if (value == 0 || !strncmp(digits, "1.00000", 7))
        return 4;
    if (!strncmp(digits + 2, "00000", 5))
        return digits[0] == '2' || digits[0] == '5' ? 3 : 2;
    return !strncmp(digits + 3, "0000", 4);
}

/* The top row may be higher than the rest, to hold the outliers. */
static bool has_even_rows(const struct fg_heat_grid *grid)
{
    double step = grid->edges[1] - grid->edges[0];
    double last = grid->edges[grid->rows - 1] - grid->edges[0];
    return fabs(last - step * (double)(grid->rows - 1)) < step / 100;
}

/* Returns, for the caller to free, which edges get a label: those at a round stride, or on an
 * uneven axis the roundest that have room. */
static bool *choose_labels(const struct fg_heat_grid *grid, size_t spacing)
{
    bool *chosen = FG_NEW(bool, grid->rows + 1);
    if (has_even_rows(grid)) {
        for (size_t row = 0; row <= grid->rows; row += (size_t)fg_round_step((double)spacing))
            chosen[row] = true;
        return chosen;
    }
    size_t count = 0, enough = grid->rows / spacing / 3 + 1;
    size_t top = grid->rows * 2 / 3; /* of a histogram's edges, only the lowest are round */
    for (int rank = 4; rank >= 0; rank--) {
        if (count > enough && memchr(chosen + top, true, grid->rows + 1 - top))
            break;
        for (size_t row = 0; row <= grid->rows; row++) {
            size_t from = row - FG_MIN(row, spacing - 1),
                   to = FG_MIN(row + spacing, grid->rows + 1);
            if (roundness(grid->edges[row]) == rank && !memchr(chosen + from, true, to - from)) {
                chosen[row] = true;
                count++;
            }
        }
    }
    return chosen;
}

static void label_outlier_row(const struct plot *plot)
{
    const struct fg_heat_grid *grid = plot->grid;
    struct fg_canvas *canvas = plot->canvas;
    char *label = fg_format("≥ %s", value_name(grid, grid->edges[grid->rows - 1]).text);
    fg_canvas_text(canvas, plot->left - 2 * TICK,
                   plot->bottom - plot->cell_height * ((double)grid->rows - 0.5), "end",
                   canvas->ink, fg_text_of(label));
    free(label);
}

static void draw_value_axis(const struct plot *plot)
{
    const struct fg_heat_grid *grid = plot->grid;
    struct fg_canvas *canvas = plot->canvas;
    double height = plot->cell_height * (double)grid->rows;
    double reach = canvas->options->heat.grid ? plot->cell_width * (double)grid->columns : 0;
    size_t spacing = (size_t)(1.5 * canvas->font_size / plot->cell_height) + 1;
    bool *labelled = choose_labels(grid, spacing);
    if (grid->has_outlier_row)
        label_outlier_row(plot);
    for (size_t row = 0; row <= grid->rows; row++) {
        if (!labelled[row] || (grid->has_outlier_row && row + spacing >= grid->rows))
            continue;
        double y = plot->bottom - plot->cell_height * (double)row;
        draw_line(plot, plot->left - TICK, y - 0.5, reach + TICK, 1);
        fg_canvas_text(canvas, plot->left - 2 * TICK, y, "end", canvas->muted_ink,
                       fg_text_of(value_name(grid, grid->edges[row]).text));
    }
    free(labelled);
    draw_line(plot, plot->left - 1, plot->bottom - height, 1, height);
    fg_xml_open(canvas->xml, "g");
    fg_xml_format(canvas->xml, "transform", "translate(%g %g) rotate(-90)",
                  FG_MARGIN + canvas->font_size / 2, plot->bottom - height / 2);
    const char *name = !grid->is_latency  ? (grid->column_time == FG_SECOND && is_on_seconds(plot)
                                                 ? "Offset in the second"
                                                 : "Offset in the column")
                       : grid->value_unit ? "Value"
                                          : "Latency";
    fg_canvas_text(canvas, 0, 0, "middle", canvas->ink, fg_text_of(name));
    fg_xml_close_line(canvas->xml);
}

/* Where the cell numbered `index` begins. Rounding each size separately would leave gaps. */
static double offset_of(size_t index, double cell_size)
{
    return round((double)index * cell_size * 100) / 100;
}

static void draw_column(const struct plot *plot, size_t column)
{
    const struct fg_heat_grid *grid = plot->grid;
    struct fg_canvas *canvas = plot->canvas;
    const uint64_t *cells = grid->cells + column * grid->rows;
    uint64_t all = 0, so_far = 0;
    for (size_t row = 0; row < grid->rows; row++)
        all += cells[row];
    for (size_t row = 0; row < grid->rows; row++) {
        if (!cells[row])
            continue;
        so_far += cells[row];
        double x = offset_of(column, plot->cell_width), y = offset_of(row + 1, plot->cell_height);
        fg_canvas_open_rectangle(canvas, plot->left + x, plot->bottom - y,
                                 offset_of(column + 1, plot->cell_width) - x,
                                 y - offset_of(row, plot->cell_height));
        size_t index = column * grid->rows + row;
        uint64_t queued = grid->queued ? grid->queued[index] : 0;
        fg_color color =
            queued == cells[row] ? FG_RUN_QUEUE_COLOR : fg_heat_color(grid->shades[index]);
        fg_xml_attribute(canvas->xml, "fill", fg_color_name(color).text);
        canvas->label.count = 0;
        add_column_time(plot, column, &canvas->label);
        fg_buffer_printf(
            &canvas->label, ", %s to %s, count %s", value_name(grid, grid->edges[row]).text,
            value_name(grid, grid->edges[row + 1]).text, fg_number_grouped(cells[row]).text);
        if (queued)
            fg_buffer_printf(&canvas->label, " (%s run-queue delay%s)",
                             fg_number_grouped(queued).text, fg_plural(queued));
        if (canvas->options->heat.cumulative)
            fg_buffer_printf(&canvas->label, "; with those below, %s of the column's %s",
                             fg_number_share(so_far, all).text, fg_number_grouped(all).text);
        fg_xml_element(canvas->xml, "title", fg_buffer_text(&canvas->label));
        fg_xml_close_line(canvas->xml);
    }
}

void fg_heat_draw(const struct fg_heat_grid *grid, struct fg_canvas *canvas)
{
    struct plot plot = plot_of(grid, canvas);
    fg_canvas_open(canvas);
    draw_time_axis(&plot);
    draw_value_axis(&plot);
    fg_xml_open(canvas->xml, "g");
    fg_xml_attribute(canvas->xml, "shape-rendering", "crispEdges");
    for (size_t column = 0; column < grid->columns; column++)
        draw_column(&plot, column);
    fg_xml_close(canvas->xml);

    struct fg_key keys[FG_RAMP_SIZE + 1];
    for (unsigned shade = 0; shade < FG_RAMP_SIZE; shade++)
        keys[shade] = (struct fg_key){fg_heat_color(shade), NULL};
    char *range =
        fg_format("from 1 in a cell to %s or more", fg_number_grouped(grid->darkest).text);
    keys[FG_RAMP_SIZE - 1].label = range;
    keys[FG_RAMP_SIZE] = (struct fg_key){FG_RUN_QUEUE_COLOR, "only run-queue delays"};
    fg_canvas_close(canvas, keys, FG_RAMP_SIZE + (grid->max_queued > 0));
    free(range);
}
