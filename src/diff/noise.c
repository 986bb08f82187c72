#include "diff/noise.h"

#include "base/vector.h"
#include "diff/statistics.h"
#include "profile/run.h"

#include <math.h>

enum {
    /* Fewer samples could not pass the test. */
    MIN_SAMPLES = 8,
    /* The largest steps between blocks are taken for the ends of a phase of the program. */
    PHASE_EDGES = 4,
    /* The weight of the typical variance when it is pooled with one item's own. */
    PRIOR_FREEDOM = 6,
    FEW_RUNS_FREEDOM = 4,
    /* Drift has heavy tails, like a t distribution with so many degrees of freedom. */
    DRIFT_FREEDOM = 8,
    /* The self and the total weights of functions and of stacks. */
    ITEM_KINDS = 4,
};

/* By how much of its size one wait or allocation is assumed to vary, at least. */
#define MIN_SIZE_DEVIATION 0.2

enum side { AFTER, BEFORE };

/* An item's tally, summed by side. */
struct item {
    const struct fg_noise *noise;
    const struct fg_count *tally;
    double events[2], weight[2], length[2];
    double chance; /* that an event falls on the side after, if nothing changed */
};

static size_t parts_of(const struct fg_noise *noise, size_t r)
{
    return fg_noise_has_replicates(noise) ? 1 : noise->runs[r].blocks;
}

size_t fg_noise_part_count(const struct fg_noise *noise)
{
    return fg_noise_has_replicates(noise) ? noise->run_count
                                          : parts_of(noise, 0) + parts_of(noise, 1);
}

static struct item sum_sides(const struct fg_noise *noise, const struct fg_count *tally)
{
    struct item item = {noise, tally};
    for (size_t r = 0; r < noise->run_count; r++) {
        enum side side = noise->runs[r].is_baseline ? BEFORE : AFTER;
        item.length[side] += noise->runs[r].length;
        for (size_t left = parts_of(noise, r); left; left--, tally++) {
            item.events[side] += tally->events;
            item.weight[side] += tally->weight;
        }
    }
    item.chance = item.length[AFTER] / (item.length[AFTER] + item.length[BEFORE]);
    return item;
}

static double both(const double *by_side)
{
    return by_side[AFTER] + by_side[BEFORE];
}

/* The squared steps from block to block, over what sampling alone would give. Unlike deviations
 * from the mean, steps stay small in a function that runs in one phase only. */
static double block_dispersion(const struct item *item, double *freedom)
{
    const struct fg_count *blocks = item->tally;
    double sum = 0, count = 0;
    for (size_t r = 0; r < 2; blocks += parts_of(item->noise, r++)) {
        double steps[FG_MAX_BLOCKS];
        size_t found = 0;
        for (size_t k = 1; k < parts_of(item->noise, r); k++) {
            double a = blocks[k - 1].events, b = blocks[k].events;
            if (a + b > 0)
                steps[found++] = (a - b) * (a - b) / (a + b);
        }
        if (found <= PHASE_EDGES)
            continue;
        fg_sort_numbers(steps, found);
        for (size_t k = 0; k < found; k++)
            sum += steps[FG_MIN(k, found - 1 - PHASE_EDGES)];
        count += (double)found;
    }
    /* Capping the largest steps leaves about this much of the mean of true noise. */
    const double kept = 0.75;
    *freedom = fmax(count / 2, 1);
    return count > 0 ? sum / count / kept : 1;
}

static size_t next_on_side(const struct fg_noise *noise, size_t r, enum side side)
{
    while (r < noise->run_count && noise->runs[r].is_baseline != (side == BEFORE))
        r++;
    return r;
}

/* How far a run's events per length are from those of its side. */
static double residual(const struct item *item, size_t r, enum side side)
{
    return item->tally[r].events / item->noise->runs[r].length -
           item->events[side] / item->length[side];
}

static double sampling_variance_of_residual(const struct item *item, size_t r, enum side side)
{
    return item->events[side] / item->length[side] / item->noise->runs[r].length;
}

/* Pearson's statistic. In paired runs it is taken of the differences, in which what both met
 * cancels. */
static double run_dispersion(const struct item *item, double *freedom)
{
    const struct fg_noise *noise = item->noise;
    double sum = 0;
    *freedom = fg_noise_run_freedom(noise);
    for (size_t r = 0, partner = 0; r < noise->run_count; r++) {
        enum side side = noise->runs[r].is_baseline ? BEFORE : AFTER;
        if (noise->is_paired && side == BEFORE)
            continue;
        double deviation = residual(item, r, side);
        double variance = sampling_variance_of_residual(item, r, side);
        if (noise->is_paired) {
            partner = next_on_side(noise, partner, BEFORE);
            deviation -= residual(item, partner, BEFORE);
            variance += sampling_variance_of_residual(item, partner++, BEFORE);
        }
        sum += variance > 0 ? deviation * deviation / variance : 0;
    }
    return sum / *freedom;
}

double fg_noise_dispersion(const struct fg_noise *noise, const struct fg_count *tally,
                           double *freedom)
{
    struct item item = sum_sides(noise, tally);
    return run_dispersion(&item, freedom);
}

/* A few runs give a poor estimate of one item's variance, so it is pooled with the typical
 * variance. The more the item exceeds that, the less weight the typical one gets. */
static double pooled_dispersion(const struct item *item, double *freedom)
{
    const struct fg_noise *noise = item->noise;
    double typical = 1 + noise->drift * both(item->events) / (double)noise->run_count;
    double own_freedom, own = run_dispersion(item, &own_freedom);
    /* It takes more than a few runs to show that an item is steadier than most. */
    own = fmax(own, 1 + (typical - 1) * fmin(1, pow(FEW_RUNS_FREEDOM / own_freedom, 2)));
    double similarity = fmin(1, 2 * typical / own);
    double prior_freedom = PRIOR_FREEDOM * similarity * similarity;
    *freedom = own_freedom + prior_freedom;
    return (own_freedom * own + prior_freedom * typical) / *freedom;
}

static double dispersion_of(const struct item *item, double *freedom)
{
    return fmax(1, fg_noise_has_replicates(item->noise) ? pooled_dispersion(item, freedom)
                                                        : block_dispersion(item, freedom));
}

/* The degrees of freedom of a sum of variances follow Welch and Satterthwaite. */
static void add_variance(struct fg_shift *shift, double variance, double freedom)
{
    shift->variance += variance;
    shift->imprecision += variance > 0 ? variance * variance / freedom : 0;
}

static double p_of(struct fg_shift shift)
{
    const double max_freedom = 1000;
    return fg_student_p(shift.log_ratio / sqrt(shift.variance),
                        fmin(shift.variance * shift.variance / shift.imprecision, max_freedom));
}

static struct fg_shift shift_of_events(const struct item *item, double dispersion, double freedom)
{
    double chance = item->chance, odds = chance / (1 - chance);
    double sampling = 1 / (both(item->events) * chance * (1 - chance));
    /* One more event, shared as chance would have it, keeps the ratio finite. */
    struct fg_shift shift = {
        log((item->events[AFTER] + chance) / (item->events[BEFORE] + 1 - chance) / odds)};
    add_variance(&shift, dispersion * sampling, dispersion > 1 ? freedom : INFINITY);
    return shift;
}

/* Adds the variance of the mean size on one side, from the spread between its parts. */
static void add_size_variance(struct fg_shift *shift, const struct item *item, enum side side)
{
    const struct fg_noise *noise = item->noise;
    const struct fg_count *part = item->tally;
    double mean = item->weight[side] / item->events[side], squares = 0, parts = 0;
    for (size_t r = 0; r < noise->run_count; r++) {
        for (size_t left = parts_of(noise, r); left; left--, part++) {
            if (noise->runs[r].is_baseline != (side == BEFORE) || part->events <= 0)
                continue;
            squares += pow((part->weight - mean * part->events) / item->weight[side], 2);
            parts++;
        }
    }
    add_variance(shift, MIN_SIZE_DEVIATION * MIN_SIZE_DEVIATION / item->events[side], INFINITY);
    if (parts > 1)
        add_variance(shift, squares * parts / (parts - 1), parts - 1);
}

static bool has_sizes_on_both_sides(const struct item *item)
{
    return item->noise->has_sizes && item->weight[AFTER] > 0 && item->weight[BEFORE] > 0;
}

/* Weight is number times size. Chance in the number explains no more than the number moved, so ten
 * waits that each became longer are judged by their lengths alone. */
static struct fg_shift shift_of_weight(const struct item *item, struct fg_shift of_events)
{
    double odds = item->chance / (1 - item->chance);
    double number = log(item->events[AFTER] / item->events[BEFORE] / odds);
    double explained = fmin(1, number * number / of_events.variance);
    struct fg_shift shift = {log(item->weight[AFTER] / item->weight[BEFORE] / odds),
                             explained * of_events.variance,
                             explained * explained * of_events.imprecision};
    add_size_variance(&shift, item, AFTER);
    add_size_variance(&shift, item, BEFORE);
    return shift;
}

bool fg_noise_measure(const struct fg_noise *noise, const struct fg_count *tally,
                      struct fg_shift *shift)
{
    struct item item = sum_sides(noise, tally);
    if (both(item.events) < MIN_SAMPLES || item.weight[AFTER] <= 0 || item.weight[BEFORE] <= 0)
        return false;
    double freedom, dispersion = dispersion_of(&item, &freedom);
    *shift = shift_of_events(&item, dispersion, freedom);
    if (noise->has_sizes)
        *shift = shift_of_weight(&item, *shift);
    return true;
}

/* Replicates show the drift in each item's own dispersion. */
static void add_model_variance(struct fg_shift *shift, const struct fg_noise *noise)
{
    add_variance(shift, noise->length_variance, noise->length_freedom);
    if (!fg_noise_has_replicates(noise))
        add_variance(shift, 2 * noise->drift, DRIFT_FREEDOM);
}

/* Alpha is shared out by weight among the items of a kind, so that it bounds the chance of any
 * false alarm. */
static double threshold_of(const struct fg_noise *noise, double share)
{
    return noise->alpha / ITEM_KINDS * fmin(share, 1);
}

/* A wait or an allocation that only one side has cannot be judged by its size. It counts as an
 * event for each percent of the whole that it weighs, unless other runs of its side lack it. */
static void count_large_events(struct item *item, double *dispersion)
{
    double factor = fmax(1, 200 * both(item->weight) / item->noise->whole / both(item->events));
    item->events[AFTER] *= factor;
    item->events[BEFORE] *= factor;
    if (fg_noise_has_replicates(item->noise)) {
        double freedom;
        struct item counted = sum_sides(item->noise, item->tally);
        *dispersion = fmax(*dispersion, factor * run_dispersion(&counted, &freedom));
    }
}

int8_t fg_noise_test(const struct fg_noise *noise, const struct fg_count *tally, double *p_value)
{
    struct item item = sum_sides(noise, tally);
    if (p_value)
        *p_value = 1;
    if (both(item.weight) <= 0 || (!noise->has_sizes && both(item.events) < MIN_SAMPLES))
        return 0;
    bool by_size = has_sizes_on_both_sides(&item);
    double freedom, dispersion = dispersion_of(&item, &freedom);
    if (noise->has_sizes && !by_size)
        count_large_events(&item, &dispersion);
    struct fg_shift shift = shift_of_events(&item, dispersion, freedom);
    if (by_size)
        shift = shift_of_weight(&item, shift);
    add_model_variance(&shift, noise);
    double p = p_of(shift), threshold = threshold_of(noise, both(item.weight) / noise->whole);
    /* The t-test is too bold about small counts, of which the binomial test is exact. */
    if (!by_size && (p <= threshold || p_value)) {
        double cluster = fmax(dispersion, noise->burst);
        p = fmax(p, fg_binomial_p(item.events[AFTER] / cluster, item.events[BEFORE] / cluster,
                                  item.chance));
    }
    if (p_value)
        *p_value = p;
    return (int8_t)(p <= threshold ? FG_COMPARE(shift.log_ratio, 0) : 0);
}

double fg_noise_detectable_rise(const struct fg_noise *noise, double events, double share)
{
    const double deviations_for_power = 1.645;
    double samples = share * events, runs = (double)noise->run_count;
    struct fg_shift shift = {0};
    double deviation = noise->has_sizes ? MIN_SIZE_DEVIATION : 1; /* of one event */
    add_variance(&shift, 4 * deviation * deviation / samples, INFINITY);
    if (fg_noise_has_replicates(noise))
        add_variance(&shift, 4 * noise->drift / runs, PRIOR_FREEDOM + runs / 2 - 1);
    add_model_variance(&shift, noise);
    double freedom = fmin(shift.variance * shift.variance / shift.imprecision, 1000);
    double deviations = fg_student_t(threshold_of(noise, share), freedom) + deviations_for_power;
    double of_bursts = (fg_student_t(threshold_of(noise, share), 1000) + deviations_for_power) *
                       sqrt(4 * noise->burst / samples);
    return expm1(fmax(deviations * sqrt(shift.variance), noise->has_sizes ? 0 : of_bursts));
}
