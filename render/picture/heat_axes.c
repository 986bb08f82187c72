#include "render/picture/heat_axes.h"

#include <math.h>
#include <stdio.h>

enum { DEFAULT_COLUMNS = 150, MAX_SECOND_COLUMNS = 400, DEFAULT_ROWS = 50 };

#define SECOND 1e9

struct edges {
    double *items;
    size_t count, capacity;
};

double fg_round_step(double value)
{
    double power = pow(10, floor(log10(value)));
    return power * (value <= power ? 1 : value <= 2 * power ? 2 : value <= 5 * power ? 5 : 10);
}

struct fg_number fg_round_time_name(double nanoseconds, int max_digits)
{
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    size_t unit = 0;
    for (; fabs(nanoseconds) >= 1000 && unit + 1 < FG_COUNT(units); unit++)
        nanoseconds /= 1000;
    struct fg_number number = {"0"};
    if (nanoseconds != 0)
        snprintf(number.text, sizeof number.text, "%.*g %s", max_digits, nanoseconds, units[unit]);
    return number;
}

/* A column of a subsecond map is a second, unless there would be too few to see or too many. */
static double subsecond_column(double duration)
{
    if (duration >= 3 * SECOND)
        return fmax(SECOND, fg_round_step(duration / MAX_SECOND_COLUMNS));
    return pow(10, floor(log10(fmax(duration / 3, 1000))));
}

/* The interval at which values were logged, if they were, or else 0. */
static double logging_interval(const struct fg_profile *profile, uint64_t duration)
{
    enum { MIN_INTERVALS = 10 };
    uint64_t interval = 0;
    for (size_t i = 0; i < profile->measurements.count; i++)
        interval = fg_common_divisor(profile->measurements.items[i].time, interval);
    return interval && duration / interval >= MIN_INTERVALS ? (double)interval : 0;
}

/* Widens the columns to a round multiple, until `room` of them reach from `first` to `last`. */
static double fit_columns(double width, uint64_t first, uint64_t last, unsigned room)
{
    double factor = 1;
    while (floor((double)last / (width * factor)) - floor((double)first / (width * factor)) >= room)
        factor = fg_round_step(factor * 1.5);
    return width * factor;
}

bool fg_heat_choose_columns(struct fg_heat_grid *grid, const struct fg_profile *profile,
                            const struct fg_measurement *points, size_t count,
                            const struct fg_heat_options *options, struct fg_error *error)
{
    const struct fg_origin *origin = &profile->origin;
    bool spans = options->spans_recording && origin->duration;
    uint64_t first = spans ? origin->skipped : points[0].time,
             last = first + (spans ? origin->duration - 1 : 0);
    for (size_t i = 0; i < count; i++) {
        first = FG_MIN(first, points[i].time);
        last = FG_MAX(last, points[i].time);
    }
    double duration = (double)(last - first), width = options->column_seconds * SECOND;
    double wanted = fmin(DEFAULT_COLUMNS, fmax(30, (double)count / 4));
    if (options->fit_columns)
        wanted = fmin(wanted, options->fit_columns - 1);
    if (width <= 0 && first == last)
        width = SECOND;
    else if (width <= 0)
        width = grid->is_latency ? fg_round_step(duration / wanted) : subsecond_column(duration);
    /* Columns between the times that the input has would be blank. */
    double bucket = (double)profile->origin.bucket;
    if (bucket > 0 && options->column_seconds <= 0)
        width = duration / bucket <= MAX_SECOND_COLUMNS && grid->is_latency
                    ? bucket
                    : bucket * ceil(width / bucket);
    else if (options->column_seconds <= 0 && (bucket = logging_interval(profile, last - first)) > 0)
        width = bucket * ceil(width / bucket);
    if (options->fit_columns && options->column_seconds <= 0)
        width = fit_columns(fmax(round(width), 1), first, last, options->fit_columns);
    grid->column_time = (uint64_t)fmin(fmax(round(width), 1), 1e18);
    grid->start = first - first % grid->column_time;
    uint64_t columns = (last - grid->start) / grid->column_time + 1;
    grid->columns =
        (size_t)(options->max_columns ? FG_MIN(columns, options->max_columns) : columns);
    if (grid->columns > FG_MAX_HEAT_COLUMNS)
        return fg_fail(error,
                       "the heat map would have %zu columns, and the limit is %d; "
                       "raise --stepsec, or check --unitstime",
                       grid->columns, FG_MAX_HEAT_COLUMNS);
    return true;
}

static unsigned default_rows(const struct fg_heat_options *options)
{
    return options->fit_rows ? options->fit_rows : DEFAULT_ROWS;
}

static void add_offset_edges(struct edges *edges, const struct fg_heat_grid *grid,
                             const struct fg_heat_options *options, uint64_t bucket)
{
    /* Cells shorter than the time between samples would show stripes that mean nothing. */
    double per_column = (double)grid->total / (double)grid->columns;
    unsigned rows = per_column >= DEFAULT_ROWS ? DEFAULT_ROWS : per_column >= 20 ? 20 : 10;
    rows = options->rows ? options->rows : FG_MIN(rows, default_rows(options));
    rows = (unsigned)FG_MIN(rows, FG_MAX(grid->column_time / FG_MAX(bucket, 1), 1));
    for (unsigned row = 0; row <= rows; row++)
        fg_vector_push(edges, round((double)grid->column_time * row / rows));
}

static void add_bucket_edges(struct edges *edges, const struct fg_measurement *points, size_t count)
{
    fg_vector_push(edges, points[0].value);
    for (size_t i = 0; i < count && edges->count <= FG_MAX_HEAT_ROWS + 1; i++) {
        if (points[i].value > fg_vector_last(edges))
            fg_vector_push(edges, points[i].value);
        if (points[i].limit > fg_vector_last(edges))
            fg_vector_push(edges, points[i].limit);
    }
}

/* Unless the user gave the range, the rare values far above the rest share the top row. */
static void add_linear_edges(struct edges *edges, struct fg_heat_grid *grid, double min,
                             const struct fg_heat_options *options)
{
    double bottom = options->min > 0 ? options->min : fmin(min, 0), top = options->max;
    if (top <= 0)
        top = options->row_step > 0 || grid->max <= 3 * grid->p99 ? grid->max : 1.5 * grid->p99;
    grid->has_outlier_row = top < grid->max;
    double span = top > bottom ? top - bottom : 1, step = options->row_step;
    if (step <= 0)
        step = options->rows ? span / options->rows
                             : fmax(fg_round_step(span / default_rows(options)), grid->quantum);
    double rows = options->max > 0 ? fmax(ceil(span / step), 1) : floor(span / step) + 1;
    if (options->rows && options->row_step <= 0)
        rows = options->rows;
    fg_vector_push(edges, bottom);
    for (unsigned row = 1; row <= fmin(rows, FG_MAX_HEAT_ROWS + 1); row++)
        fg_vector_push(edges, bottom + step * row);
    if (grid->max >= fg_vector_last(edges) + step && !options->rows)
        fg_vector_push(edges, grid->max);
    fg_vector_last(edges) = fmax(fg_vector_last(edges), nextafter(grid->max, INFINITY));
}

/* The edges are Renard's preferred numbers, or every second or fourth of them. Outliers that lie
 * decades away from the rest get a row for each decade, and so leave room for the rest. */
static void add_logarithmic_edges(struct edges *edges, const struct fg_heat_grid *grid, double min,
                                  unsigned room)
{
    static const double hundredths[] = {100, 112, 125, 140, 160, 180, 200, 224, 250, 280,
                                        315, 355, 400, 450, 500, 560, 630, 710, 800, 900};
    const double far = 300, near = 3;
    double low = min * far < grid->p1 ? grid->p1 / near : min;
    double high = grid->max > grid->p99 * far ? fmax(grid->p99 * near, low) : grid->max;
    double decades = log10(high) - log10(low);
    size_t stride = decades <= 3 ? 1 : decades <= 6 ? 2 : decades <= 15 ? 4 : FG_COUNT(hundredths);
    size_t all = FG_COUNT(hundredths), first = edges->count;
    while (room && stride < all && decades * (double)all > (double)(room * stride))
        stride = stride == 4 ? all / 2 : stride * 2;
    for (int decade = (int)floor(log10(min)) - 1;; decade++) {
        bool is_sparse = pow(10, decade + 1) < low || pow(10, decade) > high;
        for (size_t i = 0; i < (is_sparse ? 1 : FG_COUNT(hundredths)); i += stride) {
            double edge = decade < 2 ? hundredths[i] / pow(10, 2 - decade)
                                     : hundredths[i] * pow(10, decade - 2);
            /* A row between two whole numbers would be a blank stripe. */
            if (grid->quantum > 0)
                edge = ceil(edge / grid->quantum) * grid->quantum;
            if (edge <= min)
                edges->count = first;
            if (edges->count == first || edge > fg_vector_last(edges))
                fg_vector_push(edges, edge);
            if (edge > grid->max)
                return;
        }
    }
}

/* Each edge is rounded, but by much less than a row is high. */
static void add_geometric_edges(struct edges *edges, double min, double max, size_t rows)
{
    double ratio = pow(max * 1.001 / min, 1 / (double)rows);
    for (size_t row = 0; row <= rows; row++) {
        double edge = min * pow(ratio, (double)row);
        double unit = pow(10, floor(log10(edge * fmin(ratio - 1, 1) / 3)));
        fg_vector_push(edges, unit * (!row ? floor : row < rows ? round : ceil)(edge / unit));
    }
}

static void add_value_edges(struct edges *edges, struct fg_heat_grid *grid,
                            const struct fg_measurement *points, size_t count,
                            const struct fg_heat_options *options)
{
    size_t positive = 0;
    while (positive < count && points[positive].value <= 0)
        positive++;
    if (points[0].limit > points[0].value) {
        add_bucket_edges(edges, points, count);
    } else if (options->linear || options->row_step > 0 || points[0].value < 0 ||
               positive == count || (positive && options->rows == 1)) {
        add_linear_edges(edges, grid, points[0].value, options);
    } else {
        double min = points[positive].value;
        if (positive)
            fg_vector_push(edges, 0);
        if (options->rows)
            add_geometric_edges(edges, min, grid->max, options->rows - edges->count);
        else
            add_logarithmic_edges(edges, grid, min, options->fit_rows);
    }
}

/* The viewer selects waits by the edges, and must leave out the same ones as the cells do. */
static void keep_within_limits(struct edges *edges, const struct fg_heat_options *options)
{
    if (options->min > 0 && options->min < edges->items[1])
        edges->items[0] = fmax(edges->items[0], options->min);
    if (options->max > edges->items[edges->count - 2] && options->max > 0)
        fg_vector_last(edges) = fmin(fg_vector_last(edges), nextafter(options->max, INFINITY));
}

bool fg_heat_choose_rows(struct fg_heat_grid *grid, const struct fg_profile *profile,
                         const struct fg_measurement *points, size_t count,
                         const struct fg_heat_options *options, struct fg_error *error)
{
    struct edges edges = {0};
    if (grid->is_latency) {
        add_value_edges(&edges, grid, points, count, options);
        keep_within_limits(&edges, options);
    } else {
        add_offset_edges(&edges, grid, options, profile->origin.bucket);
    }
    grid->edges = edges.items;
    grid->rows = edges.count - 1;
    if (grid->rows > FG_MAX_HEAT_ROWS || grid->rows * grid->columns > FG_MAX_HEAT_CELLS)
        return fg_fail(error,
                       "the heat map would be over the limit of %d rows or %d cells; "
                       "raise --steplat or --stepsec",
                       FG_MAX_HEAT_ROWS, FG_MAX_HEAT_CELLS);
    return true;
}
