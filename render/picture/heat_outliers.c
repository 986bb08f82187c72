#include "render/picture/heat_outliers.h"

#include <math.h>

#define SLOW_RATIO 3.0  /* to the median value */
#define CELL_RATIO 1.5  /* to the usual count of a cell, either way */
#define MIN_SIGMAS 4.0  /* by which a stretch of cells differs from the usual */
#define IQR_SIGMAS 1.35 /* the interquartile range of a normal distribution */

/* The span of a wait or a call, rounded outwards to few digits. Any other value gets its column. */
static struct fg_outlier outlier_of(const struct fg_heat_grid *grid,
                                    const struct fg_profile *profile, struct fg_measurement point)
{
    enum { MAX_STEP = 1000000, MIN_STEPS = 10 };
    uint64_t step = grid->column_time, length = 1;
    if (!profile->measurements.count) {
        length = FG_MAX((uint64_t)fmin(ceil(point.value), 1e18), 1) + profile->origin.bucket;
        for (step = 1; step < MAX_STEP && step * 10 * MIN_STEPS <= length;)
            step *= 10;
    }
    return (struct fg_outlier){
        .kind = FG_OUTLIER_SLOW,
        .from = point.time / step * step,
        .to = (point.time + length + step - 1) / step * step,
        .count = point.count,
        .value = point.limit,
    };
}

/* One stall holds up many threads. A value belongs to an outlier if it fills half of
 * the outlier's range or more. */
static bool belongs_to(struct fg_outlier value, const struct fg_outlier *outlier)
{
    uint64_t from = FG_MAX(value.from, outlier->from), to = FG_MIN(value.to, outlier->to);
    return from < to && to - from >= (outlier->to - outlier->from) / 2;
}

static void find_slow_values(struct fg_heat_summary *summary, const struct fg_heat_grid *grid,
                             const struct fg_profile *profile, size_t max_outliers)
{
    double min = fmax(grid->p99, SLOW_RATIO * grid->median);
    for (size_t i = grid->point_count; i-- && grid->points[i].limit >= min;) {
        if (!grid->points[i].count || grid->points[i].limit <= grid->median)
            continue;
        struct fg_outlier value = outlier_of(grid, profile, grid->points[i]);
        size_t k = 0;
        while (k < summary->outliers.count && !belongs_to(value, &summary->outliers.items[k]))
            k++;
        if (k < summary->outliers.count) {
            struct fg_outlier *outlier = &summary->outliers.items[k];
            outlier->from = FG_MIN(outlier->from, value.from);
            outlier->to = FG_MAX(outlier->to, value.to);
            outlier->count += value.count;
        } else if (k < max_outliers) {
            fg_vector_push(&summary->outliers, value);
        } else {
            summary->has_more = true;
        }
    }
}

/* The cells of a subsecond map are in time order. These are [first, end). */
struct cells {
    size_t first, end;
    bool *is_in_gap; /* by cell: wholly or partly between two joined files */
};

static uint64_t time_of_cell(const struct fg_heat_grid *grid, size_t cell)
{
    return grid->start + cell / grid->rows * grid->column_time +
           (uint64_t)grid->edges[cell % grid->rows];
}

/* The cells before the first sample, after the last and in a gap are not quiet, but unrecorded. */
static struct cells recorded_cells(const struct fg_heat_grid *grid, const struct fg_origin *origin)
{
    struct cells cells = {.end = grid->columns * grid->rows};
    cells.is_in_gap = FG_NEW(bool, cells.end);
    for (size_t cell = 0, gap = 0; cell < cells.end; cell++) {
        while (gap < origin->gaps.count && origin->gaps.items[gap].to <= time_of_cell(grid, cell))
            gap++;
        cells.is_in_gap[cell] =
            gap < origin->gaps.count && origin->gaps.items[gap].from < time_of_cell(grid, cell + 1);
    }
    while (!grid->cells[cells.first])
        cells.first++;
    while (!grid->cells[cells.end - 1])
        cells.end--;
    return cells;
}

static int compare_counts(const void *left, const void *right)
{
    return FG_COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* What a cell usually holds, and by how much that varies. */
struct norm {
    double usual, sigma;
};

/* Sets the percentiles too. */
static struct norm rank_cells(struct fg_heat_summary *summary, const struct fg_heat_grid *grid,
                              struct cells cells)
{
    size_t count = 0;
    uint64_t *sorted = FG_NEW(uint64_t, cells.end - cells.first);
    for (size_t cell = cells.first; cell < cells.end; cell++) {
        if (grid->cells[cell] || !cells.is_in_gap[cell])
            sorted[count++] = grid->cells[cell];
    }
    qsort(sorted, count, sizeof *sorted, compare_counts);
    for (size_t i = 0; i < FG_PERCENTILE_COUNT; i++) {
        size_t rank = (count * fg_percentile_ranks[i] - 1) / 100;
        summary->percentiles[i] = (double)sorted[rank];
    }
    uint64_t range = sorted[(count - 1) * 3 / 4] - sorted[(count - 1) / 4];
    free(sorted);
    double median = summary->percentiles[0];
    return (struct norm){.usual = median > 0 ? median : (double)grid->total / (double)count,
                         .sigma = (double)range / IQR_SIGMAS};
}

/* 1 for a busy cell, -1 for a quiet one, or else 0. */
static int side_of(const struct fg_heat_grid *grid, struct cells cells, size_t cell, double usual)
{
    double count = (double)grid->cells[cell];
    return (count > usual * CELL_RATIO) - (count < usual / CELL_RATIO && !cells.is_in_gap[cell]);
}

static int by_excess(const void *left, const void *right)
{
    const struct fg_outlier *a = left, *b = right;
    int order = FG_COMPARE(fabs((double)b->count - b->value), fabs((double)a->count - a->value));
    return order ? order : FG_COMPARE(a->from, b->from);
}

/* A cell varies as a Poisson count does, or by `sigma` if that is more. */
static void find_stretches(struct fg_heat_summary *summary, const struct fg_heat_grid *grid,
                           struct cells cells, struct norm norm)
{
    double median = summary->percentiles[0], usual = norm.usual, sigma = norm.sigma;
    for (size_t first = cells.first, end = first; first < cells.end; first = end) {
        int side = side_of(grid, cells, first, usual);
        uint64_t count = 0;
        while (end < cells.end && side_of(grid, cells, end, usual) == side)
            count += grid->cells[end++];
        double expected = usual * (double)(end - first);
        double variance = fmax(expected, sigma * sigma * (double)(end - first));
        bool is_clear = fabs((double)count - expected) > MIN_SIGMAS * sqrt(fmax(variance, 1));
        /* Quiet is usual if most cells are empty, and in the partly recorded cell at either end. */
        bool is_end = end - first == 1 && (first == cells.first || end == cells.end);
        if (is_clear && (side > 0 || (side < 0 && median > 0 && !is_end)))
            fg_vector_push(&summary->outliers,
                           (struct fg_outlier){
                               .kind = side > 0 ? FG_OUTLIER_BUSY : FG_OUTLIER_QUIET,
                               .from = time_of_cell(grid, first),
                               .to = time_of_cell(grid, end),
                               .count = count,
                               .value = expected,
                           });
    }
    fg_vector_sort(&summary->outliers, by_excess);
}

void fg_heat_summarize(struct fg_heat_summary *summary, const struct fg_heat_grid *grid,
                       const struct fg_profile *profile, size_t max_outliers)
{
    *summary = (struct fg_heat_summary){
        .percentiles = {grid->median, grid->p90, grid->p99, grid->max},
    };
    if (grid->is_latency) {
        find_slow_values(summary, grid, profile, max_outliers);
        return;
    }
    struct cells cells = recorded_cells(grid, &profile->origin);
    find_stretches(summary, grid, cells, rank_cells(summary, grid, cells));
    free(cells.is_in_gap);
    summary->has_more = summary->outliers.count > max_outliers;
    summary->outliers.count = FG_MIN(summary->outliers.count, max_outliers);
}
