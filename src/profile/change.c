#include "profile/change.h"

#include "base/number.h"
#include "profile/noise.h"
#include "profile/period.h"
#include "profile/scale.h"

#include <math.h>

/* The state of one judgement. */
struct trial {
    const struct fg_profile *profile;
    struct fg_change *change;
    struct fg_noise noise;
    double *periods;                  /* by run: the mean weight of a sample, or 0 */
    uint64_t **sums[FG_EXTENT_COUNT]; /* by run and function, in the unit of the run's column */
};

static void add_run(struct trial *trial, const struct fg_column *weights,
                    const struct fg_column *samples, bool is_baseline)
{
    const struct fg_profile *profile = trial->profile;
    struct fg_change *change = trial->change;
    struct fg_noise_run run = {samples->total ? samples : weights, 1, 1, is_baseline};
    if (!samples->total && change->options.period > 0)
        run.divisor = change->options.period * (double)fg_power_of_ten(profile->decimals);
    else if (!samples->total && profile->unit != FG_UNIT_SAMPLES)
        run.divisor = profile->decimals ? 0 : (double)fg_period_recover(weights);
    change->weights_as_samples |= !samples->total && run.divisor == 1 &&
                                  change->options.period <= 0 && profile->unit != FG_UNIT_SAMPLES;
    /* How often a thread waited or allocated says nothing of how long or how much. */
    if (change->options.untested || profile->origin.waits || profile->unit == FG_UNIT_BYTES)
        run.divisor = 0;
    trial->periods[trial->noise.run_count] =
        run.column->total ? run.divisor * (double)weights->total / (double)run.column->total : 0;
    trial->noise.runs[trial->noise.run_count++] = run;
    ++*(is_baseline ? &change->runs_before : &change->runs_after);
}

static void list_runs(struct trial *trial)
{
    const struct fg_profile *profile = trial->profile;
    const struct fg_column *columns = profile->columns;
    size_t count = FG_MAX(profile->runs.count, 2);
    trial->noise.runs = FG_NEW(struct fg_noise_run, count);
    trial->periods = FG_NEW(double, count);
    for (size_t i = 0; i < profile->runs.count; i++) {
        const struct fg_run *run = &profile->runs.items[i];
        add_run(trial, &run->weights, &run->samples, run->is_baseline);
    }
    if (!profile->runs.count) {
        add_run(trial, &columns[FG_BASELINE_WEIGHTS], &columns[FG_BASELINE_SAMPLES], true);
        add_run(trial, &columns[FG_WEIGHTS], &columns[FG_SAMPLES], false);
    }
    trial->change->test = count > 2 ? FG_TEST_RUNS : FG_TEST_SAMPLES;
    for (size_t i = 0; i < count; i++) {
        if (trial->periods[i] <= 0)
            trial->change->test = FG_TEST_NONE;
    }
}

static double side_period(const struct trial *trial, bool is_baseline)
{
    double period = 0;
    for (size_t r = 0; trial->change->test && r < trial->noise.run_count; r++) {
        if (trial->noise.runs[r].is_baseline == is_baseline)
            period = fmax(period, trial->periods[r]);
    }
    return period;
}

static struct fg_scale estimate_scale(const struct trial *trial)
{
    const struct fg_functions *functions = &trial->change->functions;
    uint64_t *before = FG_NEW(uint64_t, 2 * functions->count), *after = before + functions->count;
    for (size_t i = 0; i < functions->count; i++) {
        before[i] = functions->items[i].self[FG_BASELINE_WEIGHTS];
        after[i] = functions->items[i].self[FG_WEIGHTS];
    }
    struct fg_scale scale =
        fg_scale_estimate((struct fg_tally){before, side_period(trial, true)},
                          (struct fg_tally){after, side_period(trial, false)}, functions->count);
    free(before);
    return scale;
}

static void choose_scale(struct trial *trial)
{
    struct fg_change *change = trial->change;
    struct fg_change_options *options = &change->options;
    double before = (double)trial->profile->columns[FG_BASELINE_WEIGHTS].total;
    double after = (double)trial->profile->columns[FG_WEIGHTS].total;
    struct fg_scale scale = {options->scale, 0};
    if (options->scaling == FG_SCALE_AUTO && (scale = estimate_scale(trial)).factor <= 0)
        options->scaling = FG_SCALE_NONE;
    if (options->scaling == FG_SCALE_TOTAL && (before <= 0 || after <= 0))
        options->scaling = FG_SCALE_NONE;
    if (options->scaling == FG_SCALE_TOTAL)
        scale.factor = after / before;
    if (options->scaling == FG_SCALE_NONE)
        scale.factor = (double)change->runs_after / (double)change->runs_before;
    change->scale = scale.factor;
    trial->noise.length_variance = scale.variance;
}

/* A run's length in weight, relative to the other runs of its side. */
static double length_within_side(const struct trial *trial, size_t r, size_t first_of_side)
{
    const struct fg_noise_run *run = &trial->noise.runs[r],
                              *first = &trial->noise.runs[first_of_side];
    double in_columns = (double)run->column->total / (double)first->column->total;
    enum fg_scaling scaling = trial->change->options.scaling;
    if (scaling == FG_SCALE_NONE || scaling == FG_SCALE_GIVEN || r == first_of_side)
        return 1;
    if (scaling == FG_SCALE_AUTO) {
        uint64_t *const *self = trial->sums[FG_SELF];
        struct fg_scale scale = fg_scale_estimate(
            (struct fg_tally){self[first_of_side], first->divisor},
            (struct fg_tally){self[r], run->divisor}, trial->change->functions.count);
        in_columns = scale.factor > 0 ? scale.factor : in_columns;
    }
    return in_columns * (trial->periods[r] / run->divisor) /
           (trial->periods[first_of_side] / first->divisor);
}

/* Shares out each side's length among its runs, and turns it from weight into samples. */
static void measure_runs(struct trial *trial, bool is_baseline)
{
    struct fg_noise_run *runs = trial->noise.runs;
    size_t first = 0;
    while (runs[first].is_baseline != is_baseline)
        first++;
    double sum = 0;
    for (size_t r = first; r < trial->noise.run_count; r++) {
        if (runs[r].is_baseline == is_baseline)
            sum += runs[r].length = length_within_side(trial, r, first);
    }
    for (size_t r = first; r < trial->noise.run_count; r++) {
        if (runs[r].is_baseline == is_baseline)
            runs[r].length *= (is_baseline ? 1 : trial->change->scale) / sum / trial->periods[r];
    }
}

static void free_sums(struct trial *trial)
{
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++) {
        for (size_t r = 0; r < trial->noise.run_count; r++)
            free(trial->sums[extent][r]);
        free(trial->sums[extent]);
    }
}

static void allocate_sums(struct trial *trial)
{
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++)
        trial->sums[extent] = FG_NEW(uint64_t *, trial->noise.run_count);
}

/* Four families are tested, and share alpha, so that it bounds the chance of any false alarm in
 * two runs of one program. Half goes to the one that reports rank and gates go by. */
static void test_functions(struct trial *trial)
{
    struct fg_change *change = trial->change;
    size_t count = change->functions.count;
    allocate_sums(trial);
    for (size_t r = 0; r < trial->noise.run_count; r++) {
        uint64_t *self = trial->sums[FG_SELF][r] = FG_NEW(uint64_t, count);
        uint64_t *total = trial->sums[FG_TOTAL][r] = FG_NEW(uint64_t, count);
        fg_functions_sum(&change->functions, trial->profile, &change->tree,
                         trial->noise.runs[r].column, self, total);
    }
    measure_runs(trial, true);
    measure_runs(trial, false);
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++)
        fg_noise_test(&trial->noise, trial->sums[extent], count,
                      change->options.alpha / (extent == FG_SELF ? 2 : 6),
                      change->of_function[extent]);
    free_sums(trial);
}

static void test_stacks(struct trial *trial)
{
    size_t count = fg_profile_stack_count(trial->profile);
    allocate_sums(trial);
    for (size_t r = 0; r < trial->noise.run_count; r++) {
        const struct fg_column *column = trial->noise.runs[r].column;
        trial->sums[FG_SELF][r] = FG_NEW(uint64_t, count);
        memcpy(trial->sums[FG_SELF][r], column->items, column->count * sizeof *column->items);
        trial->sums[FG_TOTAL][r] = fg_profile_totals(trial->profile, column);
    }
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++)
        fg_noise_test(&trial->noise, trial->sums[extent], count, trial->change->options.alpha / 6,
                      trial->change->of_stack[extent]);
    free_sums(trial);
}

void fg_change_judge(struct fg_change *change, const struct fg_profile *comparison,
                     const struct fg_change_options *options)
{
    *change = (struct fg_change){.options = *options};
    fg_tree_build(&change->tree, comparison);
    fg_functions_build(&change->functions, comparison, &change->tree);
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++) {
        change->of_function[extent] = FG_NEW(int8_t, change->functions.count);
        change->of_stack[extent] = FG_NEW(int8_t, fg_profile_stack_count(comparison));
    }
    struct trial trial = {.profile = comparison, .change = change};
    list_runs(&trial);
    choose_scale(&trial);
    if (change->test) {
        test_functions(&trial);
        test_stacks(&trial);
    }
    free(trial.noise.runs);
    free(trial.periods);
}

void fg_change_free(struct fg_change *change)
{
    fg_tree_free(&change->tree);
    fg_functions_free(&change->functions);
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++) {
        free(change->of_function[extent]);
        free(change->of_stack[extent]);
    }
}

double fg_change_share(const struct fg_change *change, const struct fg_profile *comparison,
                       size_t function, enum fg_extent extent)
{
    const struct fg_function *row = &change->functions.items[function];
    const uint64_t *sums = extent == FG_SELF ? row->self : row->total;
    double before = (double)sums[FG_BASELINE_WEIGHTS],
           after = (double)sums[FG_WEIGHTS] / change->scale;
    double whole = (double)comparison->columns[FG_BASELINE_WEIGHTS].total;
    bool is_rounding = fabs(after - before) <= before * 1e-12;
    return is_rounding || whole <= 0 ? 0 : (after - before) / whole;
}

/* Samples may differ in weight, so their number can rise where the weight falls. */
bool fg_change_counts(const struct fg_change *change, size_t function, enum fg_extent extent,
                      double share)
{
    return change->test ? share * change->of_function[extent][function] > 0 : share != 0;
}

const char *fg_test_name(enum fg_test test)
{
    return (const char *[]){"none", "samples", "runs"}[test];
}
