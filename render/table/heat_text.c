/* heat_text.c: a heat map in characters, with its percentiles and outliers. */
#include "render/picture/color.h"
#include "render/picture/heat_axes.h"
#include "render/summary/description.h"
#include "render/table/ascii.h"
#include "render/table/heat_report.h"

#include <math.h>

enum {
    LABEL_WIDTH = 10,
    MAP_WIDTH = FG_LINE_WIDTH - LABEL_WIDTH - 2, /* after the label and " |" */
    MAP_ROWS = 20,
    MAX_CELL_WIDTH = 6,
    MAX_OUTLIERS = 5,
    CLOCK_DECIMALS = 3,
};

static const char ramp[] = ".:-=+*#%@";

struct printer {
    const struct fg_heat_report *report;
    const struct fg_heat_grid *grid;
    FILE *stream;
    struct fg_buffer line;
};

static void end_line(struct printer *printer)
{
    fg_ascii_write(&printer->line, printer->stream);
}

static uint64_t time_of(const struct fg_heat_grid *grid, size_t column)
{
    return grid->start + column * grid->column_time;
}

/* As --time takes them. */
static struct fg_number in_seconds(uint64_t time)
{
    return fg_number_fixed(time, 9);
}

static void add_value(struct printer *printer, double value)
{
    const char *unit = printer->grid->value_unit;
    fg_buffer_printf(&printer->line, "%s", printer->report->has_buckets ? "< " : "");
    if (unit)
        fg_buffer_printf(&printer->line, "%.10g%s%s", value, *unit ? " " : "", unit);
    else
        fg_buffer_printf(&printer->line, "%s", fg_number_duration(value).text);
}

static void write_heading(struct printer *printer)
{
    const struct fg_heat_grid *grid = printer->grid;
    const struct fg_subject *subject = &printer->report->subject;
    if (subject->profile->measurements.count)
        fg_buffer_printf(&printer->line, "%s value%s", fg_number_grouped(grid->total).text,
                         fg_plural(grid->total));
    else
        fg_describe_profile(subject, &printer->line);
    end_line(printer);
    struct fg_time_of_day clock = subject->profile->origin.start;
    if (clock.epoch && !(subject->profile->origin.joined && fg_axis_clock(subject).epoch)) {
        fg_buffer_printf(&printer->line, "Second %s is %s %s %s", in_seconds(grid->start).text,
                         fg_time_date(clock, grid->start).text,
                         fg_time_clock(clock, grid->start, CLOCK_DECIMALS).text,
                         fg_time_zone(clock).text);
        end_line(printer);
    }
    end_line(printer);
    if (!grid->is_latency)
        fg_buffer_printf(&printer->line, "Offset in the column");
    else if (!grid->value_unit)
        fg_buffer_printf(&printer->line, "Latency");
    else
        fg_buffer_printf(&printer->line, "Value%s%s", *grid->value_unit ? " in " : "",
                         grid->value_unit);
    fg_buffer_printf(&printer->line, " (each row from its label up), by time in columns of %s:",
                     fg_round_time_name((double)grid->column_time, 8).text);
    end_line(printer);
}

/* The columns [first, end), which fit in a line. */
struct band {
    size_t first, end, cell_width;
};

static char character_of(const struct fg_heat_grid *grid, size_t cell)
{
    size_t last = strlen(ramp) - 1;
    if (!grid->cells[cell])
        return ' ';
    return ramp[grid->shades[cell] * last / (FG_RAMP_SIZE - 1)];
}

static struct fg_number edge_name(const struct fg_heat_grid *grid, size_t row)
{
    struct fg_number label = fg_round_time_name(grid->edges[row], 5);
    for (int digits = LABEL_WIDTH; grid->value_unit && digits; digits--) {
        if (snprintf(label.text, sizeof label.text, "%.*g", digits, grid->edges[row]) <=
            LABEL_WIDTH)
            break;
    }
    return label;
}

static void write_row(struct printer *printer, struct band band, size_t row)
{
    const struct fg_heat_grid *grid = printer->grid;
    struct fg_number label = edge_name(grid, row);
    bool is_open = grid->has_outlier_row && row == grid->rows - 1;
    int padding = LABEL_WIDTH - (int)fg_text_characters(fg_text_of(label.text));
    fg_buffer_printf(&printer->line, "%*s%s%c|", FG_MAX(padding, 0), "", label.text,
                     is_open ? '+' : ' ');
    for (size_t column = band.first; column < band.end; column++) {
        for (size_t i = 0; i < band.cell_width; i++)
            fg_vector_push(&printer->line, character_of(grid, column * grid->rows + row));
    }
    end_line(printer);
}

/* The interval between ticks, at which their labels have room. */
static uint64_t choose_step(const struct fg_heat_grid *grid, struct band band,
                            struct fg_time_of_day clock)
{
    enum { MIN_SPACING = 8, CLOCK_SPACING = 10 };
    double per_character = (double)grid->column_time / (double)band.cell_width;
    if (clock.epoch)
        return fg_time_round_step(CLOCK_SPACING * per_character);
    size_t longest = FG_MAX(strlen(in_seconds(time_of(grid, band.end)).text),
                            strlen(in_seconds(time_of(grid, band.end - 1)).text));
    double spacing = (double)FG_MAX(longest + 2, MIN_SPACING);
    return grid->column_time * (uint64_t)fg_round_step(ceil(spacing / (double)band.cell_width));
}

static void write_time_axis(struct printer *printer, struct band band)
{
    const struct fg_heat_grid *grid = printer->grid;
    struct fg_time_of_day clock = fg_axis_clock(&printer->report->subject);
    uint64_t from = time_of(grid, band.first), to = time_of(grid, band.end);
    uint64_t step = choose_step(grid, band, clock), time = fg_time_round_up(clock, from, step);
    struct fg_buffer *line = &printer->line, labels = {0};
    fg_buffer_printf(&labels, "%*s", LABEL_WIDTH, clock.epoch ? "time" : "seconds");
    fg_buffer_printf(line, "%*s +", LABEL_WIDTH, "");
    size_t left = line->count, width = (band.end - band.first) * band.cell_width;
    for (size_t i = 0; i < width; i++)
        fg_vector_push(line, '-');
    if (time >= to && !clock.epoch)
        time = from;
    for (; time >= from && time < to; time += step) {
        size_t x = left + (size_t)((double)(time - from) * (double)width / (double)(to - from));
        char *name = fg_format("%s", clock.epoch ? fg_time_tick(clock, time, step).text
                                                 : in_seconds(time).text);
        if (x > labels.count && x < line->count && x + strlen(name) <= FG_LINE_WIDTH) {
            fg_buffer_printf(&labels, "%*s%s", (int)(x - labels.count), "", name);
            line->items[x] = '+';
        }
        free(name);
    }
    end_line(printer);
    fg_ascii_write(&labels, printer->stream);
    fg_buffer_free(&labels);
}

/* More columns than a line holds, as --stepsec may ask for, go on in bands below. */
static void write_map(struct printer *printer)
{
    const struct fg_heat_grid *grid = printer->grid;
    size_t cell_width = FG_MIN(FG_MAX(MAP_WIDTH / grid->columns, 1), MAX_CELL_WIDTH);
    for (size_t first = 0; first < grid->columns; first += MAP_WIDTH) {
        struct band band = {first, FG_MIN(first + MAP_WIDTH, grid->columns), cell_width};
        end_line(printer);
        for (size_t row = grid->rows; row--;)
            write_row(printer, band, row);
        write_time_axis(printer, band);
    }
    end_line(printer);
    fg_buffer_printf(&printer->line, "Shades: %s from 1 in a cell to %s or more", ramp,
                     fg_number_grouped(grid->darkest).text);
    end_line(printer);
    if (!grid->has_outlier_row)
        return;
    fg_buffer_printf(&printer->line, "The top row holds all values of %s or more",
                     edge_name(grid, grid->rows - 1).text);
    end_line(printer);
}

static void write_percentiles(struct printer *printer)
{
    const struct fg_heat_grid *grid = printer->grid;
    const double *percentiles = printer->report->summary.percentiles;
    fg_buffer_printf(&printer->line, grid->is_latency ? "Percentiles:" : "Count in a cell:");
    for (size_t i = 0; i < FG_PERCENTILE_COUNT; i++) {
        fg_buffer_printf(&printer->line, "%s %s ", i ? "," : "", fg_percentile_names[i]);
        if (grid->is_latency)
            add_value(printer, percentiles[i]);
        else
            fg_buffer_printf(&printer->line, "%s",
                             fg_number_grouped((uint64_t)percentiles[i]).text);
    }
    end_line(printer);
    if (grid->is_latency && grid->max_queued > 0) {
        fg_buffer_printf(&printer->line, "Run-queue delays are in the map only; the longest is ");
        add_value(printer, grid->max_queued);
        end_line(printer);
    }
}

static void write_outlier(struct printer *printer, const struct fg_outlier *outlier, int width)
{
    struct fg_buffer *line = &printer->line;
    const struct fg_origin *origin = &printer->report->subject.profile->origin;
    fg_buffer_printf(line, "  --time %-*s  ", width, fg_outlier_range(outlier, origin).text);
    if (origin->start.epoch && !origin->joined)
        fg_buffer_printf(line, "at %s  ",
                         fg_time_clock(origin->start, outlier->from, CLOCK_DECIMALS).text);
    if (outlier->kind != FG_OUTLIER_SLOW) {
        fg_buffer_printf(line, "%s: %s, where %s is usual",
                         outlier->kind == FG_OUTLIER_BUSY ? "busy" : "quiet",
                         fg_number_grouped(outlier->count).text,
                         fg_number_grouped((uint64_t)round(outlier->value)).text);
    } else {
        add_value(printer, outlier->value);
        if (outlier->count > 1)
            fg_buffer_printf(line, ", and %s more", fg_number_grouped(outlier->count - 1).text);
    }
    end_line(printer);
}

static void write_outliers(struct printer *printer)
{
    const struct fg_heat_summary *summary = &printer->report->summary;
    end_line(printer);
    fg_buffer_printf(&printer->line, !summary->outliers.count ? "No outliers."
                                     : summary->has_more      ? "The largest outliers:"
                                                              : "Outliers:");
    end_line(printer);
    const struct fg_origin *origin = &printer->report->subject.profile->origin;
    size_t width = 0;
    for (size_t i = 0; i < summary->outliers.count; i++)
        width = FG_MAX(width, strlen(fg_outlier_range(&summary->outliers.items[i], origin).text));
    for (size_t i = 0; i < summary->outliers.count; i++)
        write_outlier(printer, &summary->outliers.items[i], (int)width);
}

bool fg_heat_write_text(const struct fg_subject *subject, FILE *stream, struct fg_error *error)
{
    if (subject->options->axis == FG_AXIS_CLOCK && !subject->profile->origin.start.epoch)
        return fg_fail(error, "--axis clock needs the time of day, which the input does not have");
    struct fg_heat_options heat = subject->options->heat;
    heat.fit_columns = MAP_WIDTH;
    heat.fit_rows = MAP_ROWS;
    struct fg_heat_report report;
    bool built = fg_heat_report_build(&report, subject, &heat, MAX_OUTLIERS, error);
    if (built) {
        struct printer printer = {.report = &report, .grid = &report.grid, .stream = stream};
        write_heading(&printer);
        write_map(&printer);
        write_percentiles(&printer);
        write_outliers(&printer);
        fg_buffer_free(&printer.line);
    }
    fg_heat_report_finish(&report);
    return built;
}
