#include "render/picture/callout_space.h"

#include "base/memory.h"

#include <math.h>

enum cell { CELL_FREE, CELL_UNCHANGED, CELL_CHANGED };

enum {
    COLUMNS = 400,
    MIN_OBSTACLE_WIDTH = 2, /* labels may cover grey hairlines at no cost */
    ANCHOR_CLEARANCE = 6,   /* so that the leader shows */
    LABEL_GAP = 3,
    /* Costs are in pixels of leader. */
    COVERING_COST = 80, /* for each row that the label covers with its whole width */
    CROSSING_COST = 200,
};

/* The search for the place of `callouts[index]`, which holds the best one so far. */
struct search {
    const struct fg_callout_space *space;
    struct fg_callout *callouts;
    size_t count, index;
    double best_cost;
};

void fg_callout_space_init(struct fg_callout_space *space, double width, double row_height,
                           size_t rows)
{
    *space = (struct fg_callout_space){
        .width = width,
        .row_height = row_height,
        .rows = rows,
        .cells = FG_NEW(uint8_t, rows * COLUMNS),
    };
}

void fg_callout_space_free(struct fg_callout_space *space)
{
    free(space->cells);
}

static double clamp(double value, double min, double max)
{
    return fmin(fmax(value, min), max);
}

static size_t column_at(const struct fg_callout_space *space, double x)
{
    return (size_t)clamp(x / space->width * COLUMNS, 0, COLUMNS - 1);
}

void fg_callout_space_add_box(struct fg_callout_space *space, size_t row, double left, double right,
                              bool is_change)
{
    if (!is_change && right - left < MIN_OBSTACLE_WIDTH)
        return;
    uint8_t *cells = space->cells + row * COLUMNS;
    for (size_t i = column_at(space, left); i <= column_at(space, right); i++) {
        if (cells[i] != CELL_CHANGED)
            cells[i] = is_change ? CELL_CHANGED : CELL_UNCHANGED;
    }
}

static double covering_cost(const struct fg_callout_space *space, struct fg_rectangle label)
{
    double end_row = (label.y + label.height) / space->row_height;
    if (label.y < 0 || end_row > (double)space->rows)
        return INFINITY;
    size_t first = column_at(space, label.x), last = column_at(space, label.x + label.width);
    size_t covered = 0;
    for (size_t row = (size_t)(label.y / space->row_height); (double)row < end_row; row++) {
        const uint8_t *cells = space->cells + row * COLUMNS;
        for (size_t i = first; i <= last; i++) {
            if (cells[i] == CELL_CHANGED)
                return INFINITY;
            covered += cells[i] == CELL_UNCHANGED;
        }
    }
    return COVERING_COST * (double)covered / (double)(last - first + 1);
}

static struct fg_rectangle around(struct fg_point point, double margin)
{
    return (struct fg_rectangle){point.x - margin, point.y - margin, 2 * margin, 2 * margin};
}

/* Labels may be in neighbouring rows, as boxes are, but need a gap side by side. */
static bool collide(struct fg_rectangle a, struct fg_rectangle b)
{
    return a.x < b.x + b.width + LABEL_GAP && b.x < a.x + a.width + LABEL_GAP &&
           a.y < b.y + b.height && b.y < a.y + a.height;
}

/* It does if its bounds reach the area, and the area has corners on both sides of it. */
static bool leader_crosses(const struct fg_callout *callout, struct fg_rectangle area)
{
    struct fg_point from = callout->anchor, to = callout->end;
    double dx = to.x - from.x, dy = to.y - from.y;
    struct fg_rectangle bounds = {fmin(from.x, to.x), fmin(from.y, to.y), fabs(dx), fabs(dy)};
    double side =
        dx * (area.y + area.height / 2 - from.y) - dy * (area.x + area.width / 2 - from.x);
    return collide(bounds, area) &&
           2 * fabs(side) <= area.width * bounds.height + area.height * bounds.width;
}

static double conflict_cost(const struct search *search, const struct fg_callout *trial)
{
    int crossings = 0;
    for (size_t i = 0; i < search->count; i++) {
        const struct fg_callout *other = &search->callouts[i];
        if (collide(trial->label, around(other->anchor, ANCHOR_CLEARANCE)))
            return INFINITY;
        if (i == search->index)
            continue;
        crossings += leader_crosses(trial, around(other->anchor, LABEL_GAP));
        if (!other->is_placed)
            continue;
        if (collide(trial->label, other->label))
            return INFINITY;
        crossings += leader_crosses(trial, other->label) + leader_crosses(other, trial->label);
    }
    return CROSSING_COST * crossings;
}

/* A slanted leader costs more, as it crosses other stacks. Among equals, a centred label wins. */
static double leader_cost(const struct fg_callout *callout)
{
    struct fg_point from = callout->anchor, to = callout->end;
    double off_centre = fabs(callout->label.x + callout->label.width / 2 - from.x);
    return hypot(1.5 * (to.x - from.x), to.y - from.y) + off_centre / 50;
}

static void try_level(struct search *search, double middle)
{
    struct fg_callout trial = search->callouts[search->index];
    struct fg_rectangle *label = &trial.label;
    double slack = search->space->width - label->width;
    trial.is_placed = true;
    label->y = middle - label->height / 2;
    trial.end.y = clamp(trial.anchor.y, label->y, label->y + label->height);
    for (int step = 0; slack >= 0 && step <= COLUMNS; step++) {
        label->x = floor(slack * step / COLUMNS);
        trial.end.x = clamp(trial.anchor.x, label->x, label->x + label->width);
        double cost = leader_cost(&trial);
        if (cost >= search->best_cost)
            continue;
        cost += covering_cost(search->space, *label) + conflict_cost(search, &trial);
        if (cost < search->best_cost) {
            search->best_cost = cost;
            search->callouts[search->index] = trial;
        }
    }
}

/* Goes outwards from the anchor's row by half rows, until no place can be better. */
static void find_place(struct search search)
{
    const struct fg_callout *callout = &search.callouts[search.index];
    double row_height = search.space->row_height, height = row_height * (double)search.space->rows;
    double middle = (floor(callout->anchor.y / row_height) + 0.5) * row_height;
    double pitch = fmax(row_height, callout->label.height);
    for (int level = 0; level * pitch / 2 < fmin(height, search.best_cost + pitch); level++) {
        try_level(&search, middle + level * pitch / 2);
        try_level(&search, middle - level * pitch / 2);
    }
}

void fg_callout_space_place(const struct fg_callout_space *space, struct fg_callout *callouts,
                            size_t count)
{
    for (size_t i = 0; i < count; i++)
        find_place((struct search){space, callouts, count, .index = i, .best_cost = INFINITY});
}
