#include "render/picture/layout.h"

#include "base/number.h"
#include "profile/run_queue.h"

#include <math.h>

/* Beside the viewer, the picture is only a fallback, and should not be much of the file. */
enum { MAX_BOXES = 4000, MAX_FALLBACK_BOXES = 1500 };
enum { ROWS_NEVER_CUT = 36, MIN_ROWS_KEPT = 20, MAX_ROWS = 200 };

struct planner {
    struct fg_layout *layout;
    const struct fg_subject *subject;
    const uint32_t *folds;
    double min_width;
    uint32_t rows;   /* with those that are too high to be drawn */
    bool *is_queued; /* the stacks whose samples are not waits of their own, or NULL */
};

static double weight_of(const struct fg_subject *subject, const uint64_t *sums)
{
    double after = (double)sums[FG_WEIGHTS];
    if (!subject->change || subject->options->widths_after)
        return after;
    return (after + (double)sums[FG_BASELINE_WEIGHTS] * subject->change->scale) / 2;
}

static void add_box(struct planner *planner, struct fg_box box)
{
    if (!(box.frames && box.width > 0 && (box.width >= planner->min_width || !box.depth)))
        return;
    planner->rows = FG_MAX(planner->rows, box.depth + 1);
    if (box.depth < MAX_ROWS || planner->subject->options->min_width.given)
        fg_vector_push(&planner->layout->boxes, box);
}

/* Each stack's total of samples, in which a wait counts once. */
static uint64_t *count_samples(const struct planner *planner)
{
    const struct fg_profile *profile = planner->subject->profile;
    struct fg_column counted = {0};
    for (fg_stack_id id = 0; id < fg_profile_stack_count(profile); id++) {
        if (!planner->is_queued[id])
            fg_column_add(&counted, id, fg_column_get(&profile->columns[FG_SAMPLES], id));
    }
    uint64_t *totals = fg_profile_totals(profile, &counted);
    free(counted.items);
    return totals;
}

/* Where the next child of a box goes. */
struct place {
    double left;
    uint32_t row;
    struct fg_box parent;
};

/* The row of a run has the place and the sums of its first frame, which include the strays. */
static struct fg_box as_run(struct fg_box first, struct fg_box last)
{
    first.stack = last.stack;
    first.frames = last.frames;
    return first;
}

static void lay_out_tree(struct planner *planner, const struct fg_tree *tree)
{
    const struct fg_profile *profile = planner->subject->profile;
    uint64_t *totals[FG_COLUMN_COUNT] = {0};
    for (enum fg_column_id id = 0; id < FG_COLUMN_COUNT; id++) {
        if (id == FG_SAMPLES && planner->is_queued)
            totals[id] = count_samples(planner);
        else if (profile->columns[id].total)
            totals[id] = fg_profile_totals(profile, &profile->columns[id]);
    }
    FG_VECTOR(struct place) next = {0}; /* by depth in the tree */
    uint32_t too_deep = UINT32_MAX;     /* above a box that is too thin */
    for (size_t i = 0; i < tree->count; i++) {
        fg_stack_id stack = tree->nodes[i].stack;
        uint32_t depth = tree->nodes[i].depth;
        if (depth >= too_deep)
            continue;
        fg_vector_extend(&next, (size_t)depth + 2);
        struct fg_box box = {
            .left = next.items[depth].left,
            .stack = stack,
            .depth = next.items[depth].row,
            .frames = planner->folds ? planner->folds[stack] : 1,
        };
        for (enum fg_column_id id = 0; id < FG_COLUMN_COUNT; id++)
            box.sums[id] = totals[id] ? totals[id][stack] : 0;
        box.width = weight_of(planner->subject, box.sums) / planner->layout->whole;
        next.items[depth].left += box.width;
        next.items[depth + 1] = (struct place){box.left, box.depth + (box.frames > 0), box};
        too_deep = box.width < planner->min_width ? depth + 1 : UINT32_MAX;
        if (box.frames > 1)
            box = as_run(next.items[depth + 2 - box.frames].parent, box);
        add_box(planner, box);
    }
    free(next.items);
    for (enum fg_column_id id = 0; id < FG_COLUMN_COUNT; id++)
        free(totals[id]);
}

/* In a chart a box stays open while the following samples pass through its stack. Until it closes,
 * its sums are those of the samples before it. */
struct open_boxes {
    struct fg_box *items;
    size_t count, capacity;
};

static void close_boxes(struct planner *planner, struct open_boxes *open, size_t kept,
                        const uint64_t *sums)
{
    while (open->count > kept) {
        struct fg_box box = open->items[--open->count];
        box.left = (double)box.sums[FG_WEIGHTS] / planner->layout->whole;
        for (enum fg_column_id id = 0; id < FG_COLUMN_COUNT; id++)
            box.sums[id] = sums[id] - box.sums[id];
        box.width = (double)box.sums[FG_WEIGHTS] / planner->layout->whole;
        add_box(planner, box);
    }
}

static void lay_out_chart(struct planner *planner)
{
    const struct fg_profile *profile = planner->subject->profile;
    struct open_boxes open = {0};
    FG_VECTOR(fg_stack_id) path = {0}; /* from the leaf */
    uint64_t sums[FG_COLUMN_COUNT] = {0};
    fg_vector_push(&open, (struct fg_box){.stack = FG_ROOT_STACK, .frames = 1});
    for (size_t i = 0; i < profile->timeline.count; i++) {
        struct fg_timed_sample sample = profile->timeline.items[i];
        path.count = 0;
        for (fg_stack_id id = sample.stack; id != FG_ROOT_STACK;
             id = fg_stacks_get(&profile->stacks, id).parent)
            fg_vector_push(&path, id);
        size_t shared = 1;
        for (;
             shared < open.count && path.count && open.items[shared].stack == fg_vector_last(&path);
             shared++)
            path.count--;
        close_boxes(planner, &open, shared, sums);
        while (path.count) {
            struct fg_box box = {
                .stack = path.items[--path.count], .depth = (uint32_t)open.count, .frames = 1};
            memcpy(box.sums, sums, sizeof sums);
            fg_vector_push(&open, box);
        }
        sums[FG_WEIGHTS] += sample.weight;
        if (profile->columns[FG_SAMPLES].total &&
            !(planner->is_queued && planner->is_queued[sample.stack]))
            sums[FG_SAMPLES] += sample.samples;
    }
    close_boxes(planner, &open, 0, sums);
    free(open.items);
    free(path.items);
}

/* Rows are kept while the picture is fairly full, or the row itself is. */
static uint32_t rows_worth_drawing(const struct fg_layout *layout)
{
    const double full_picture = 0.4, full_row = 0.25, empty_row = 0.03;
    if (layout->rows <= ROWS_NEVER_CUT)
        return layout->rows;
    double *coverage = FG_NEW(double, layout->rows), filled = 0;
    for (size_t i = 0; i < layout->boxes.count; i++)
        coverage[layout->boxes.items[i].depth] += layout->boxes.items[i].width;
    uint32_t rows = 0;
    for (; rows < FG_MIN(layout->rows, MAX_ROWS); rows++) {
        double row = coverage[rows] / coverage[0];
        filled += row;
        if (rows >= MIN_ROWS_KEPT && row < full_row &&
            (row < empty_row || filled < full_picture * rows))
            break;
    }
    free(coverage);
    return rows;
}

static void keep_boxes(struct fg_layout *layout, uint32_t rows, double min_width)
{
    size_t kept = 0;
    layout->rows = 0;
    for (size_t i = 0; i < layout->boxes.count; i++) {
        struct fg_box box = layout->boxes.items[i];
        if (box.depth < rows && (box.width >= min_width || !box.depth)) {
            layout->boxes.items[kept++] = box;
            layout->rows = FG_MAX(layout->rows, box.depth + 1);
        }
    }
    layout->boxes.count = kept;
}

void fg_layout_build(struct fg_layout *layout, const struct fg_subject *subject,
                     const struct fg_tree *tree, const uint32_t *folds, double pixels)
{
    const struct fg_profile *profile = subject->profile;
    struct fg_min_width min_width = subject->options->min_width;
    uint64_t totals[FG_COLUMN_COUNT];
    for (enum fg_column_id id = 0; id < FG_COLUMN_COUNT; id++)
        totals[id] = profile->columns[id].total;
    double given = subject->options->total * (double)fg_power_of_ten(profile->decimals);
    *layout = (struct fg_layout){.whole = fmax(weight_of(subject, totals), given)};
    struct planner planner = {layout, subject, folds, min_width.given ? min_width.value : 0.1};
    planner.min_width /= min_width.is_percent ? 100 : pixels;
    planner.is_queued = profile->origin.waits ? fg_run_queue_find(profile) : NULL;
    if (subject->options->chart)
        lay_out_chart(&planner);
    else
        lay_out_tree(&planner, tree);
    free(planner.is_queued);
    keep_boxes(layout, UINT32_MAX, 0);
    if (min_width.given)
        return;
    uint32_t all_rows = planner.rows;
    keep_boxes(layout, rows_worth_drawing(layout), 0);
    size_t max_boxes = fg_render_has_viewer(subject->options) ? MAX_FALLBACK_BOXES : MAX_BOXES;
    while (layout->boxes.count > max_boxes)
        keep_boxes(layout, layout->rows, planner.min_width *= 1.25);
    layout->rows_left_out = all_rows - layout->rows;
}
