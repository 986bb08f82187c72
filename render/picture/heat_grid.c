#include "render/picture/heat_grid.h"

#include "base/number.h"
#include "profile/run_queue.h"
#include "profile/timeline.h"
#include "render/picture/color.h"
#include "render/picture/heat_axes.h"

#include <math.h>

struct points {
    struct fg_measurement *items;
    size_t count, capacity;
};

static bool choose_kind(struct fg_heat_grid *grid, const struct fg_profile *profile,
                        enum fg_heat_kind kind, struct fg_error *error)
{
    bool has_values = profile->measurements.count || profile->origin.waits || profile->calls.count;
    if (!profile->measurements.count && !(profile->origin.timed && profile->timeline.count))
        return fg_fail(error, "a heat map needs times, and the input has none; give it a recording "
                              "from fgraph record -o FILE.data, or perf script text with times");
    for (size_t i = 0; i < profile->timeline.count && kind == FG_HEAT_LATENCY; i++)
        has_values |= fg_profile_is_wait(profile, profile->timeline.items[i].stack);
    if (kind == FG_HEAT_LATENCY && !has_values)
        return fg_fail(error, "a latency map needs waits, and the input has none; "
                              "record them with fgraph record --off-cpu -o FILE.data");
    grid->is_latency = kind ? kind == FG_HEAT_LATENCY : has_values;
    return true;
}

static bool shows_calls(const struct fg_heat_grid *grid, const struct fg_profile *profile)
{
    return grid->is_latency && profile->calls.count;
}

/* Sets the grid's unit, and returns the factor from the user's unit to it. */
static double gather_points(struct fg_heat_grid *grid, const struct fg_profile *profile,
                            const struct fg_heat_options *options, struct points *points)
{
    const char *unit = profile->measurements.count ? profile->origin.event : "us";
    unit = options->value_unit ? options->value_unit : unit ? unit : "";
    double factor = fg_time_unit(fg_text_of(unit));
    if (factor <= 0) {
        grid->value_unit = grid->is_latency && profile->measurements.count ? unit : NULL;
        factor = 1;
    }
    for (size_t i = 0; i < profile->measurements.count; i++) {
        struct fg_measurement point = profile->measurements.items[i];
        point.value *= factor;
        point.limit *= factor;
        fg_vector_push(points, point);
    }
    for (size_t i = 0; shows_calls(grid, profile) && i < profile->calls.count; i++) {
        struct fg_call call = profile->calls.items[i];
        double length = (double)call.duration;
        fg_vector_push(points, (struct fg_measurement){call.time, length, length, call.count});
    }
    for (size_t i = 0; !shows_calls(grid, profile) && i < profile->timeline.count; i++) {
        struct fg_timed_sample sample = profile->timeline.items[i];
        double length = fg_timed_sample_mean(sample);
        if (!grid->is_latency || fg_profile_is_wait(profile, sample.stack))
            fg_vector_push(points,
                           (struct fg_measurement){sample.time, length, length, sample.samples});
    }
    return factor;
}

/* Of equal values the earliest comes last, where the search for outliers begins. */
static int by_value(const void *left, const void *right)
{
    const struct fg_measurement *a = left, *b = right;
    int order = FG_COMPARE(a->value, b->value);
    order = order ? order : FG_COMPARE(a->limit, b->limit);
    return order ? order : FG_COMPARE(b->time, a->time);
}

/* The range that --minlat, --maxlat and --maxcol keep. */
struct bounds {
    double min, max;
    uint64_t end;
};

static bool is_within(struct bounds bounds, uint64_t time, double value)
{
    return time < bounds.end && value >= bounds.min && value <= bounds.max;
}

/* Limits the flame graph under the map to what the map shows. Only waits have a latency. */
static bool is_sample_within(const struct fg_profile *profile, struct fg_timed_sample sample,
                             const void *context)
{
    const struct bounds *bounds = context;
    return fg_profile_is_wait(profile, sample.stack)
               ? is_within(*bounds, sample.time, fg_timed_sample_mean(sample))
               : sample.time < bounds->end;
}

static bool is_call_within(struct fg_call call, bool is_sampled, const void *bounds)
{
    (void)is_sampled;
    return is_within(*(const struct bounds *)bounds, call.time, (double)call.duration);
}

/* Returns how many values were dropped. */
static uint64_t keep_points(struct fg_heat_grid *grid, struct points *points, struct bounds bounds)
{
    uint64_t left_out = 0;
    size_t kept = 0;
    grid->total = 0;
    for (size_t i = 0; i < points->count; i++) {
        struct fg_measurement point = points->items[i];
        bool wanted = is_within(bounds, point.time, point.value);
        *(wanted ? &grid->total : &left_out) += point.count;
        if (wanted)
            points->items[kept++] = point;
    }
    points->count = kept;
    return left_out;
}

/* For a histogram this is the upper bound of the bucket. */
static double percentile(const struct points *points, uint64_t total, double share)
{
    uint64_t seen = 0;
    size_t i = 0;
    while (i + 1 < points->count &&
           (double)(seen += points->items[i].count) < share * (double)total)
        i++;
    return points->items[i].limit;
}

static bool are_whole(const struct points *points, double unit)
{
    for (size_t i = 0; i < points->count; i++) {
        if (fmod(points->items[i].value, unit) != 0)
            return false;
    }
    return true;
}

size_t fg_heat_grid_row(const struct fg_heat_grid *grid, double value)
{
    size_t low = 0, high = grid->rows;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(grid->edges[middle] <= value ? &low : &high) = middle;
    }
    return low;
}

static int compare_counts(const void *left, const void *right)
{
    return FG_COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* The fullest few cells share the last shade, so that they do not make the rest look alike. Counts
 * of latencies span decades, and are shaded by their logarithm. */
static void shade_cells(struct fg_heat_grid *grid)
{
    size_t count = grid->columns * grid->rows;
    FG_VECTOR(uint64_t) filled = {0};
    for (size_t i = 0; i < count; i++) {
        if (grid->cells[i])
            fg_vector_push(&filled, grid->cells[i]);
    }
    fg_vector_sort(&filled, compare_counts);
    grid->darkest = FG_MAX(filled.count ? filled.items[filled.count * 98 / 100] : 0, 2);
    free(filled.items);
    grid->shades = FG_NEW(uint8_t, count);
    for (size_t i = 0; i < count; i++) {
        double cell = (double)FG_MAX(grid->cells[i], 1), darkest = (double)grid->darkest;
        double share = grid->is_latency ? log(cell) / log(darkest) : (cell - 1) / (darkest - 1);
        grid->shades[i] = (uint8_t)lround(fmin(share, 1) * (FG_RAMP_SIZE - 1));
    }
}

static size_t cell_of(const struct fg_heat_grid *grid, struct fg_measurement point)
{
    double height = grid->is_latency ? point.value : (double)(point.time % grid->column_time);
    size_t column = (point.time - grid->start) / grid->column_time;
    return column * grid->rows + fg_heat_grid_row(grid, height);
}

static void fill_cells(struct fg_heat_grid *grid, const struct points *points)
{
    grid->cells = FG_NEW(uint64_t, grid->columns * grid->rows);
    for (size_t i = 0; i < points->count; i++)
        grid->cells[cell_of(grid, points->items[i])] += points->items[i].count;
    shade_cells(grid);
}

static void set_percentiles(struct fg_heat_grid *grid, struct points *points, uint64_t total)
{
    fg_vector_sort(points, by_value);
    grid->median = percentile(points, total, 0.5);
    grid->p90 = percentile(points, total, 0.9);
    grid->p99 = percentile(points, total, 0.99);
    grid->max = percentile(points, total, 1);
}

/* Run-queue delays keep their cells, but are no waits of their own, so the percentiles omit them.
 */
static void separate_run_queue(struct fg_heat_grid *grid, const struct fg_profile *profile,
                               struct bounds bounds)
{
    bool shows_waits = grid->is_latency ? !profile->calls.count : profile->origin.waits;
    bool *is_queued = shows_waits ? fg_run_queue_find(profile) : NULL;
    if (!is_queued)
        return;
    grid->queued = FG_NEW(uint64_t, grid->columns * grid->rows);
    struct points waits = {0};
    uint64_t total = 0;
    for (size_t i = 0; i < profile->timeline.count; i++) {
        struct fg_timed_sample sample = profile->timeline.items[i];
        double length = fg_timed_sample_mean(sample);
        struct fg_measurement point = {sample.time, length, length, sample.samples};
        if (!fg_profile_is_wait(profile, sample.stack) || !is_within(bounds, point.time, length))
            continue;
        if (is_queued[sample.stack]) {
            grid->queued[cell_of(grid, point)] += point.count;
            grid->max_queued = fmax(grid->max_queued, length);
        } else {
            fg_vector_push(&waits, point);
            total += point.count;
        }
    }
    if (grid->is_latency && total)
        set_percentiles(grid, &waits, total);
    free(waits.items);
    free(is_queued);
}

static void note_quality(const struct fg_heat_grid *grid, struct fg_profile *profile,
                         const struct fg_heat_options *options, uint64_t left_out)
{
    if (left_out)
        fg_profile_note(
            profile, FG_WARNING, "--minlat, --maxlat or --maxcol left out %s of %s values",
            fg_number_grouped(left_out).text, fg_number_grouped(left_out + grid->total).text);
    if (!grid->is_latency && (options->min > 0 || options->max > 0 || options->row_step > 0))
        fg_profile_note(profile, FG_HINT,
                        "--minlat, --maxlat and --steplat change nothing in a subsecond map");
    if (grid->is_latency && profile->origin.bucket && profile->timeline.count)
        fg_profile_note(profile, FG_HINT,
                        "waits of similar length were summed, so these are their means; "
                        "--time on the recording gives each one of a shorter part");
}

static bool build(struct fg_heat_grid *grid, struct fg_working_copy *copy,
                  struct fg_heat_options options, struct points *points, struct fg_error *error)
{
    struct fg_profile *profile = &copy->profile;
    double factor = gather_points(grid, profile, &options, points);
    options.min *= factor;
    options.max *= factor;
    options.row_step *= factor;
    if (!fg_heat_choose_columns(grid, profile, points->items, points->count, &options, error))
        return false;
    struct bounds bounds = {
        .min = grid->is_latency && options.min > 0 ? options.min : -INFINITY,
        .max = grid->is_latency && options.max > 0 ? options.max : INFINITY,
        .end = grid->start + grid->columns * grid->column_time,
    };
    uint64_t left_out = keep_points(grid, points, bounds);
    if (!grid->total)
        return fg_fail(error, "--minlat, --maxlat and --maxcol leave nothing to draw");
    if (left_out && profile->calls.count)
        fg_working_copy_filter_calls(copy, is_call_within, &bounds);
    else if (left_out && profile->timeline.count)
        fg_working_copy_filter_timeline(copy, is_sample_within, &bounds);
    if (left_out && options.max_columns)
        profile->origin.duration = FG_MIN(profile->origin.duration, bounds.end - grid->start);
    note_quality(grid, profile, &options, left_out);
    if (grid->is_latency) {
        set_percentiles(grid, points, grid->total);
        grid->quantum = are_whole(points, factor) ? factor : 0;
        grid->p1 = percentile(points, grid->total, 0.01);
    }
    if (!fg_heat_choose_rows(grid, profile, points->items, points->count, &options, error))
        return false;
    fill_cells(grid, points);
    separate_run_queue(grid, profile, bounds);
    return true;
}

bool fg_heat_grid_build(struct fg_heat_grid *grid, struct fg_working_copy *copy,
                        const struct fg_heat_options *options, struct fg_error *error)
{
    *grid = (struct fg_heat_grid){0};
    struct points points = {0};
    bool built = choose_kind(grid, &copy->profile, options->kind, error) &&
                 build(grid, copy, *options, &points, error);
    grid->points = points.items;
    grid->point_count = points.count;
    return built;
}

void fg_heat_grid_free(struct fg_heat_grid *grid)
{
    free(grid->edges);
    free(grid->cells);
    free(grid->queued);
    free(grid->shades);
    free(grid->points);
}
