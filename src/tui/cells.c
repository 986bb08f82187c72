#include "tui/cells.h"

#include <math.h>

/* What the cells are made of. `hits` is by stack, or NULL. */
struct subject {
    const struct fg_model *model;
    const struct fg_profile *profile;
    const bool *hits;
};

/* Two digits keep the ends of a selection short, and waste at most a tenth of the width. */
static uint64_t choose_column_time(const struct fg_model *model, unsigned columns)
{
    double least = fmax((double)(model->end - model->start) / FG_MAX(columns - 1, 1), 1);
    double unit = fmax((double)model->profile.origin.bucket, pow(10, floor(log10(least)) - 1));
    return (uint64_t)ceil(unit * ceil(least / unit));
}

static void spread(double *weights, const struct fg_heat_grid *grid, struct fg_timed_sample sample,
                   uint64_t span)
{
    uint64_t from = sample.time - grid->start, to = from + FG_MAX(span, 1);
    for (uint64_t at = from, next; at < to; at = next) {
        uint64_t column = at / grid->column_time;
        next = FG_MIN((column + 1) * grid->column_time, to);
        weights[column] += (double)sample.weight * (double)(next - at) / (double)(to - from);
    }
}

static void build_strip(struct fg_cells *cells, struct subject subject, unsigned columns)
{
    const struct fg_model *model = subject.model;
    const struct fg_profile *profile = subject.profile;
    struct fg_heat_grid *grid = &cells->grid;
    grid->column_time = choose_column_time(model, columns);
    grid->start = model->start - model->start % grid->column_time;
    grid->columns = (model->end - 1 - grid->start) / grid->column_time + 1;
    grid->rows = 1;
    grid->edges = FG_NEW(double, 2);
    grid->edges[1] = (double)grid->column_time;
    cells->weights = FG_NEW(double, grid->columns);
    cells->matched = FG_NEW(double, grid->columns);
    bool has_spans = fg_profile_has_sizes(profile);
    for (size_t i = 0; i < profile->timeline.count; i++) {
        struct fg_timed_sample sample = profile->timeline.items[i];
        uint64_t span =
            has_spans ? FG_MIN(fg_sample_span(profile, sample), model->end - sample.time) : 0;
        spread(cells->weights, grid, sample, span);
        if (subject.hits && subject.hits[sample.stack])
            spread(cells->matched, grid, sample, span);
    }
}

static void mark_matches(struct fg_cells *cells, struct subject subject)
{
    const struct fg_profile *profile = subject.profile;
    const struct fg_heat_grid *grid = &cells->grid;
    cells->matched = FG_NEW(double, grid->columns * grid->rows);
    for (size_t i = 0; subject.hits && i < profile->timeline.count; i++) {
        struct fg_timed_sample sample = profile->timeline.items[i];
        uint64_t column = (sample.time - grid->start) / grid->column_time;
        double height = grid->is_latency ? fg_sample_latency(profile, sample)
                                         : (double)(sample.time % grid->column_time);
        if (subject.hits[sample.stack] && height >= 0 && column < grid->columns)
            cells->matched[column * grid->rows + fg_heat_grid_row(grid, height)] +=
                (double)sample.weight;
    }
}

static bool build_map(struct fg_cells *cells, struct subject subject, unsigned columns,
                      unsigned rows, struct fg_error *error)
{
    const struct fg_profile *profile = subject.profile;
    struct fg_heat_options options = {
        .fit_columns = columns, .fit_rows = rows, .spans_recording = true};
    for (size_t i = 0; i < profile->timeline.count && !options.kind; i++) {
        if (fg_profile_is_wait(profile, profile->timeline.items[i].stack))
            options.kind = FG_HEAT_LATENCY;
    }
    struct fg_working_copy copy;
    struct fg_notes notes = {0};
    fg_working_copy_init(&copy, profile);
    bool is_built = fg_heat_grid_build(&cells->grid, &copy, &options, error);
    if (is_built && cells->grid.rows > rows) {
        options.rows = rows;
        fg_heat_grid_free(&cells->grid);
        is_built = fg_heat_grid_build(&cells->grid, &copy, &options, error);
    }
    fg_working_copy_finish(&copy, &notes);
    fg_notes_free(&notes);
    if (is_built)
        mark_matches(cells, subject);
    return is_built;
}

bool fg_cells_build(struct fg_cells *cells, const struct fg_scene *scene, unsigned columns,
                    unsigned rows, struct fg_error *error)
{
    struct subject subject = {&scene->model, &scene->timed.profile, scene->timed_hits.stacks};
    if (fg_scene_has_outline(scene))
        subject = (struct subject){&scene->outline, &scene->outline.profile};
    cells->model = subject.model;
    cells->is_map = scene->state.shows_map;
    if (cells->is_map)
        return build_map(cells, subject, columns, rows, error);
    build_strip(cells, subject, columns);
    return true;
}

void fg_cells_free(struct fg_cells *cells)
{
    fg_heat_grid_free(&cells->grid);
    free(cells->weights);
    free(cells->matched);
    *cells = (struct fg_cells){0};
}

static struct fg_selection selection_of(const struct fg_cells *cells, struct fg_cell cell)
{
    const struct fg_heat_grid *grid = &cells->grid;
    uint64_t from = grid->start + cell.column * grid->column_time;
    double low = grid->edges[cell.row], high = grid->edges[cell.row + 1];
    if (grid->is_latency)
        return (struct fg_selection){from, from + grid->column_time, low, high, .is_of_map = true};
    return (struct fg_selection){from + (uint64_t)low, from + (uint64_t)high,
                                 .is_of_map = cells->is_map};
}

struct fg_selection fg_cells_select(const struct fg_cells *cells, struct fg_cell a,
                                    struct fg_cell b)
{
    struct fg_selection one = selection_of(cells, a), other = selection_of(cells, b);
    return (struct fg_selection){.from = FG_MIN(one.from, other.from),
                                 .to = FG_MAX(one.to, other.to),
                                 .min_latency = fmin(one.min_latency, other.min_latency),
                                 .max_latency = fmax(one.max_latency, other.max_latency),
                                 .is_of_map = one.is_of_map};
}

bool fg_cells_are_selected(const struct fg_cells *cells, struct fg_cell cell,
                           struct fg_selection selection)
{
    struct fg_selection own = selection_of(cells, cell);
    return own.from < selection.to && selection.from < own.to &&
           (own.max_latency <= 0 || selection.max_latency <= 0 ||
            (own.min_latency < selection.max_latency && selection.min_latency < own.max_latency));
}
