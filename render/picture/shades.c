#include "render/picture/shades.h"

#include "render/picture/color.h"

#include <math.h>

/* What one box shows. */
struct box_change {
    double before, after; /* scaled */
    double width;         /* the larger of its totals */
    int8_t verdict;
    uint32_t function; /* whose weight of this extent includes the box's, or FG_NO_FUNCTION */
    enum fg_extent extent;
};

static double relative_change(double before, double after)
{
    return (after - before) / (after + before);
}

/* A change that is spread over many callers shows in none of them alone. So a box takes the verdict
 * of its function, if it moved at least half as far. */
static bool is_real(const struct fg_change *change, struct box_change box)
{
    double moved = relative_change(box.before, box.after);
    if (!change->test || moved * box.verdict > 0)
        return true;
    if (box.function == FG_NO_FUNCTION)
        return false;
    const struct fg_function *function = &change->functions.items[box.function];
    const uint64_t *sums = box.extent == FG_SELF ? function->self : function->total;
    double whole = relative_change((double)sums[FG_BASELINE_WEIGHTS] * change->scale,
                                   (double)sums[FG_WEIGHTS]);
    return whole * change->of_function[box.extent][box.function] > 0 && moved / whole >= 0.5;
}

/* The change is taken as a share of the box's width, so that a wide box with little weight of its
 * own is not strongly coloured when that weight doubles. */
static uint8_t shade_of(const struct fg_change *change, struct box_change box)
{
    static const double steps[FG_RAMP_MIDDLE] = {1e-9, 0.04, 0.12, 0.3, 0.6};
    int shade = 0;
    while (shade < FG_RAMP_MIDDLE && fabs(box.after - box.before) > steps[shade] * box.width)
        shade++;
    if (!shade || !is_real(change, box))
        return FG_RAMP_MIDDLE;
    return (uint8_t)(FG_RAMP_MIDDLE + (box.after > box.before ? shade : -shade));
}

/* One side's weight of each stack, by extent. */
struct side {
    uint64_t *weights[FG_EXTENT_COUNT];
};

static struct side sum_side(const struct fg_profile *profile, enum fg_column_id column)
{
    size_t count = fg_profile_stack_count(profile);
    uint64_t *self = FG_NEW(uint64_t, count);
    uint64_t *totals = fg_profile_totals(profile, &profile->columns[column]);
    for (fg_stack_id id = (fg_stack_id)count; id--;) {
        self[id] += fg_column_get(&profile->columns[column], id);
        if (fg_profile_is_charged(profile, id))
            self[fg_stacks_get(&profile->stacks, id).parent] += totals[id];
    }
    return (struct side){{[FG_SELF] = self, [FG_TOTAL] = totals}};
}

static void free_side(struct side *side)
{
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++)
        free(side->weights[extent]);
}

static struct box_change measure(const struct side *before, const struct side *after, double scale,
                                 fg_stack_id id, enum fg_extent extent)
{
    return (struct box_change){
        .before = (double)before->weights[extent][id] * scale,
        .after = (double)after->weights[extent][id],
        .width = fmax((double)before->weights[FG_TOTAL][id] * scale,
                      (double)after->weights[FG_TOTAL][id]),
    };
}

void fg_shades_build(struct fg_shades *shades, const struct fg_profile *comparison,
                     const struct fg_change *change)
{
    struct side before = sum_side(comparison, FG_BASELINE_WEIGHTS),
                after = sum_side(comparison, FG_WEIGHTS);
    size_t count = fg_profile_stack_count(comparison);
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++) {
        shades->real[extent] = FG_NEW(uint8_t, count);
        for (fg_stack_id id = 0; id < count; id++) {
            struct box_change box = measure(&before, &after, change->scale, id, extent);
            fg_frame_id frame = fg_stacks_get(&comparison->stacks, id).frame;
            box.verdict = change->of_stack[extent][id];
            box.extent = fg_profile_is_charged(comparison, id) ? FG_SELF : extent;
            box.function = box.extent == FG_SELF ? change->functions.of_self[id]
                                                 : change->functions.of_frame[frame];
            shades->real[extent][id] = shade_of(change, box);
        }
    }
    free_side(&before);
    free_side(&after);
}

void fg_shades_reverse(struct fg_shades *shades, const struct fg_profile *reversed,
                       const struct fg_change *change)
{
    struct fg_change merged;
    fg_change_analyze_part(&merged, reversed, change);
    struct side before = sum_side(reversed, FG_BASELINE_WEIGHTS),
                after = sum_side(reversed, FG_WEIGHTS);
    size_t count = fg_profile_stack_count(reversed);
    uint32_t *leaves = FG_NEW(uint32_t, count); /* by stack: the function that it starts from */
    bool *is_omitted = FG_NEW(bool, count);
    *shades = (struct fg_shades){{FG_NEW(uint8_t, count), FG_NEW(uint8_t, count)}};
    leaves[FG_ROOT_STACK] = FG_NO_FUNCTION;
    shades->real[FG_SELF][FG_ROOT_STACK] = FG_RAMP_MIDDLE;
    for (fg_stack_id id = 1; id < count; id++) {
        struct fg_stack stack = fg_stacks_get(&reversed->stacks, id);
        struct box_change box = measure(&before, &after, change->scale, id, FG_TOTAL);
        is_omitted[id] = stack.parent == FG_ROOT_STACK
                             ? change->omits_preemption && fg_profile_is_preemption(reversed, id)
                             : is_omitted[stack.parent];
        box.verdict = is_omitted[id] ? 0 : merged.of_stack[FG_TOTAL][id];
        box.extent = FG_SELF;
        box.function = leaves[id] = leaves[stack.parent] == FG_NO_FUNCTION
                                        ? change->functions.of_frame[stack.frame]
                                        : leaves[stack.parent];
        shades->real[FG_SELF][id] = shade_of(change, box);
    }
    memcpy(shades->real[FG_TOTAL], shades->real[FG_SELF], count);
    free(is_omitted);
    free(leaves);
    free_side(&before);
    free_side(&after);
    fg_change_free(&merged);
}

void fg_shades_free(struct fg_shades *shades)
{
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++)
        free(shades->real[extent]);
}
