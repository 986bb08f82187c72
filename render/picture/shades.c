#include "render/picture/shades.h"

#include "render/picture/color.h"

#include <math.h>

/* The change is taken as a share of the frame's width, so that a wide frame with little weight of
 * its own is not strongly coloured when that weight doubles. */
static uint8_t shade_of(double before, double after, double width)
{
    static const double steps[FG_RAMP_MIDDLE] = {1e-9, 0.04, 0.12, 0.3, 0.6};
    int shade = 0;
    while (shade < FG_RAMP_MIDDLE && fabs(after - before) > steps[shade] * width)
        shade++;
    return (uint8_t)(FG_RAMP_MIDDLE + (after > before ? shade : -shade));
}

/* A change that is spread over many callers shows in none of them alone, so a frame that moved the
 * way its function did takes the function's verdict. */
static bool is_real(const struct fg_profile *profile, const struct fg_change *change,
                    fg_stack_id stack, enum fg_extent extent, int direction)
{
    uint32_t function = change->functions.of_frame[fg_stacks_get(&profile->stacks, stack).frame];
    return !change->test || change->of_stack[extent][stack] == direction ||
           (function != FG_NO_FUNCTION && change->of_function[extent][function] == direction);
}

void fg_shades_build(struct fg_shades *shades, const struct fg_profile *comparison,
                     const struct fg_change *change)
{
    const struct fg_column *before = &comparison->columns[FG_BASELINE_WEIGHTS];
    const struct fg_column *after = &comparison->columns[FG_WEIGHTS];
    uint64_t *totals_before = fg_profile_totals(comparison, before);
    uint64_t *totals_after = fg_profile_totals(comparison, after);
    size_t count = fg_profile_stack_count(comparison);
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++) {
        shades->real[extent] = FG_NEW(uint8_t, count);
        shades->noisy[extent] = FG_NEW(uint8_t, count);
        for (fg_stack_id id = 0; id < count; id++) {
            uint64_t a = extent == FG_SELF ? fg_column_get(before, id) : totals_before[id];
            uint64_t b = extent == FG_SELF ? fg_column_get(after, id) : totals_after[id];
            double width =
                fmax((double)totals_before[id] * change->scale, (double)totals_after[id]);
            uint8_t shade = shade_of((double)a * change->scale, (double)b, width);
            bool real = is_real(comparison, change, id, extent, shade > FG_RAMP_MIDDLE ? 1 : -1);
            shades->noisy[extent][id] = shade;
            shades->real[extent][id] = real ? shade : FG_RAMP_MIDDLE;
        }
    }
    free(totals_before);
    free(totals_after);
}

/* The middle shade is only for an offset of exactly 0. */
static uint8_t nearest_shade(double offset)
{
    long steps = FG_MAX(lround(fabs(offset)), 1);
    return (uint8_t)(FG_RAMP_MIDDLE + FG_COMPARE(offset, 0) * steps);
}

void fg_shades_reverse(struct fg_shades *merged, const struct fg_profile *reversed,
                       const struct fg_shades *shades, const struct fg_profile *comparison,
                       const fg_stack_id *targets)
{
    size_t count = fg_profile_stack_count(reversed);
    double *weights = FG_NEW(double, 2 * count), *weighted_shades = weights + count;
    for (fg_stack_id id = 1; id < fg_profile_stack_count(comparison); id++) {
        double weight = (double)fg_column_get(&comparison->columns[FG_BASELINE_WEIGHTS], id) +
                        (double)fg_column_get(&comparison->columns[FG_WEIGHTS], id);
        weights[targets[id]] += weight;
        weighted_shades[targets[id]] += weight * (shades->real[FG_SELF][id] - FG_RAMP_MIDDLE);
    }
    *merged = (struct fg_shades){.real = {FG_NEW(uint8_t, count), FG_NEW(uint8_t, count)}};
    for (fg_stack_id id = (fg_stack_id)count - 1; id != FG_ROOT_STACK; id--) {
        fg_stack_id parent = fg_stacks_get(&reversed->stacks, id).parent;
        weights[parent] += weights[id];
        weighted_shades[parent] += weighted_shades[id];
        merged->real[FG_SELF][id] = nearest_shade(weighted_shades[id] / fmax(weights[id], 1));
    }
    merged->real[FG_SELF][FG_ROOT_STACK] = FG_RAMP_MIDDLE;
    memcpy(merged->real[FG_TOTAL], merged->real[FG_SELF], count);
    free(weights);
}

void fg_shades_free(struct fg_shades *shades)
{
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++) {
        free(shades->real[extent]);
        free(shades->noisy[extent]);
    }
}
