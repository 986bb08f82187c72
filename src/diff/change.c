#include "diff/change.h"

#include "base/number.h"
#include "diff/period.h"
#include "diff/scale.h"

#include <math.h>

/* The state of one judgement. */
struct trial {
    const struct fg_profile *profile;
    struct fg_change *change;
    double *periods;                  /* by run: the mean weight of a sample, or 0 */
    uint64_t **sums[FG_EXTENT_COUNT]; /* by run and function, in the unit of the run's column */
};

/* A comparison without runs has its two sums in their place. */
static struct fg_run run_at(const struct fg_profile *profile, size_t index)
{
    const struct fg_column *columns = profile->columns;
    if (profile->runs.count)
        return profile->runs.items[index];
    return index
               ? (struct fg_run){columns[FG_WEIGHTS], columns[FG_SAMPLES], false}
               : (struct fg_run){columns[FG_BASELINE_WEIGHTS], columns[FG_BASELINE_SAMPLES], true};
}

/* What a run's column must be divided by to give sample counts, or 0 if nothing does. */
static double find_divisor(const struct fg_profile *profile, struct fg_change *change,
                           const struct fg_run *run)
{
    /* How often a thread waited or allocated says nothing of how long or how much. */
    if (change->options.untested || profile->origin.waits || profile->unit == FG_UNIT_BYTES)
        return 0;
    if (run->samples.total)
        return 1;
    double one = (double)fg_power_of_ten(profile->decimals);
    if (change->options.period > 0)
        return change->options.period * one;
    if (profile->unit == FG_UNIT_SAMPLES)
        return one;
    uint64_t guess = profile->decimals ? 0 : fg_period_recover(&run->weights);
    change->least_guess = change->most_guess ? FG_MIN(change->least_guess, guess) : guess;
    change->most_guess = FG_MAX(change->most_guess, guess);
    return (double)guess;
}

static void list_runs(struct trial *trial)
{
    struct fg_change *change = trial->change;
    size_t count = change->noise.run_count = FG_MAX(trial->profile->runs.count, 2);
    change->noise.runs = FG_NEW(struct fg_noise_run, count);
    change->test = count > 2 ? FG_TEST_RUNS : FG_TEST_SAMPLES;
    trial->periods = FG_NEW(double, count);
    for (size_t r = 0; r < count; r++) {
        struct fg_run run = run_at(trial->profile, r);
        double divisor = find_divisor(trial->profile, change, &run);
        struct fg_column column = run.samples.total ? run.samples : run.weights;
        change->noise.runs[r] =
            (struct fg_noise_run){column, divisor, 1, run.is_baseline, run.samples.total};
        ++*(run.is_baseline ? &change->runs_before : &change->runs_after);
        if (divisor > 0 && run.weights.total)
            trial->periods[r] = divisor * (double)run.weights.total / (double)column.total;
        else
            change->test = FG_TEST_NONE;
    }
}

static double side_period(const struct trial *trial, bool is_baseline)
{
    double period = 0;
    for (size_t r = 0; trial->change->test && r < trial->change->noise.run_count; r++) {
        if (trial->change->noise.runs[r].is_baseline == is_baseline)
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
    trial->change->noise.length_variance = scale.variance;
}

/* A run's length in weight, relative to the other runs of its side. */
static double length_within_side(const struct trial *trial, size_t r, size_t first_of_side)
{
    const struct fg_noise_run *run = &trial->change->noise.runs[r],
                              *first = &trial->change->noise.runs[first_of_side];
    double in_columns = (double)run->column.total / (double)first->column.total;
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
    struct fg_noise_run *runs = trial->change->noise.runs;
    size_t first = 0;
    while (runs[first].is_baseline != is_baseline)
        first++;
    double sum = 0;
    for (size_t r = first; r < trial->change->noise.run_count; r++) {
        if (runs[r].is_baseline == is_baseline)
            sum += runs[r].length = length_within_side(trial, r, first);
    }
    for (size_t r = first; r < trial->change->noise.run_count; r++) {
        if (runs[r].is_baseline == is_baseline)
            runs[r].length *= (is_baseline ? 1 : trial->change->scale) / sum / trial->periods[r];
    }
}

static void free_sums(struct trial *trial)
{
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++) {
        for (size_t r = 0; r < trial->change->noise.run_count; r++)
            free(trial->sums[extent][r]);
        free(trial->sums[extent]);
    }
}

static void allocate_sums(struct trial *trial)
{
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++)
        trial->sums[extent] = FG_NEW(uint64_t *, trial->change->noise.run_count);
}

/* Four families are tested, and share alpha, so that it bounds the chance of any false alarm in
 * two runs of one program. Half goes to the one that reports rank and gates go by. */
static void test_functions(struct trial *trial)
{
    struct fg_change *change = trial->change;
    size_t count = change->functions.count;
    allocate_sums(trial);
    for (size_t r = 0; r < trial->change->noise.run_count; r++) {
        uint64_t *self = trial->sums[FG_SELF][r] = FG_NEW(uint64_t, count);
        uint64_t *total = trial->sums[FG_TOTAL][r] = FG_NEW(uint64_t, count);
        fg_functions_sum(&change->functions, trial->profile, &change->tree,
                         &trial->change->noise.runs[r].column, self, total);
    }
    /* A part has no periods, and keeps the lengths of the whole. */
    if (trial->periods) {
        measure_runs(trial, true);
        measure_runs(trial, false);
    }
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++)
        fg_noise_test(&trial->change->noise, trial->sums[extent], count,
                      change->options.alpha / (extent == FG_SELF ? 2 : 6),
                      change->of_function[extent]);
    free_sums(trial);
}

static void test_stacks(struct trial *trial)
{
    size_t count = fg_profile_stack_count(trial->profile);
    allocate_sums(trial);
    for (size_t r = 0; r < trial->change->noise.run_count; r++) {
        const struct fg_column *column = &trial->change->noise.runs[r].column;
        trial->sums[FG_SELF][r] = FG_NEW(uint64_t, count);
        for (fg_stack_id id = 0; id < column->count; id++)
            trial->sums[FG_SELF][r][id] = column->items[id];
        trial->sums[FG_TOTAL][r] = fg_profile_totals(trial->profile, column);
    }
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++)
        fg_noise_test(&trial->change->noise, trial->sums[extent], count,
                      trial->change->options.alpha / 6, trial->change->of_stack[extent]);
    free_sums(trial);
}

static void prepare(struct fg_change *change, const struct fg_profile *comparison)
{
    fg_tree_build(&change->tree, comparison);
    fg_functions_build(&change->functions, comparison, &change->tree);
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++) {
        change->of_function[extent] = FG_NEW(int8_t, change->functions.count);
        change->of_stack[extent] = FG_NEW(int8_t, fg_profile_stack_count(comparison));
    }
}

static void test(struct trial *trial)
{
    if (!trial->change->test)
        return;
    test_functions(trial);
    test_stacks(trial);
}

void fg_change_judge(struct fg_change *change, const struct fg_profile *comparison,
                     const struct fg_change_options *options)
{
    *change = (struct fg_change){.options = *options};
    prepare(change, comparison);
    struct trial trial = {.profile = comparison, .change = change};
    list_runs(&trial);
    choose_scale(&trial);
    test(&trial);
    free(trial.periods);
}

void fg_change_judge_part(struct fg_change *change, const struct fg_profile *part,
                          const struct fg_change *whole)
{
    *change = *whole;
    change->is_part = true;
    prepare(change, part);
    change->noise.runs = FG_NEW(struct fg_noise_run, whole->noise.run_count);
    for (size_t r = 0; r < whole->noise.run_count; r++) {
        struct fg_run run = run_at(part, r);
        change->noise.runs[r] = whole->noise.runs[r];
        change->noise.runs[r].column = whole->noise.runs[r].has_samples ? run.samples : run.weights;
    }
    test(&(struct trial){.profile = part, .change = change});
}

void fg_change_free(struct fg_change *change)
{
    free(change->noise.runs);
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
