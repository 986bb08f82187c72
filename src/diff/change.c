#include "diff/change.h"

#include "base/number.h"
#include "diff/period.h"
#include "diff/scale.h"
#include "profile/run.h"

#include <math.h>

/* The working state of fg_change_analyze. */
struct analysis {
    const struct fg_profile *profile;
    struct fg_change *change;
    double *periods; /* by run: the mean weight of a sample, or 0 */
};

/* The caller frees the result. A comparison without runs has its two sums in their place. */
static struct fg_run_columns unpack_run(const struct fg_profile *profile, size_t r)
{
    if (profile->runs.count)
        return fg_run_unpack(&profile->runs.items[r], NULL);
    const struct fg_column *sums = &profile->columns[r ? FG_WEIGHTS : FG_BASELINE_WEIGHTS];
    const struct fg_column *samples = &profile->columns[r ? FG_SAMPLES : FG_BASELINE_SAMPLES];
    struct fg_run side = fg_run_pack((struct fg_run_columns){*sums, *samples}, !r);
    struct fg_run_columns copy = fg_run_unpack(&side, NULL);
    free(side.entries.items);
    return copy;
}

/* One long wait would make every sample of such a profile look like no evidence. */
static bool mixes_waits_and_samples(const struct fg_profile *profile)
{
    return profile->origin.event && !strcmp(profile->origin.event, FG_WALL_CLOCK);
}

/* Returns the column that a run's divisor applies to. This may alter the unpacked run. */
static const struct fg_column *tested_column(const struct analysis *analysis, size_t r,
                                             struct fg_run_columns *run)
{
    const struct fg_noise_run *tested = &analysis->change->noise.runs[r];
    if (tested->has_samples && mixes_waits_and_samples(analysis->profile))
        return &run->samples;
    if (tested->has_samples)
        fg_period_cap(&run->weights, &run->samples, tested->divisor);
    return &run->weights;
}

/* What a run's column must be divided by to give sample counts, or 0 if nothing does. */
static double find_divisor(const struct fg_profile *profile, struct fg_change *change,
                           const struct fg_run_columns *run)
{ /* How often a thread waited or allocated says nothing of how long or how much. */
    if (change->options.untested || profile->origin.waits || profile->unit == FG_UNIT_BYTES)
        return 0;
    if (run->samples.total)
        return mixes_waits_and_samples(profile)
                   ? 1
                   : (double)fg_period_typical(&run->weights, &run->samples);
    double one = (double)fg_power_of_ten(profile->decimals);
    if (change->options.period > 0)
        return change->options.period * one;
    if (profile->unit == FG_UNIT_SAMPLES)
        return one;
    uint64_t guess = profile->decimals ? 0 : fg_period_recover(&run->weights);
    change->min_guessed_period =
        change->max_guessed_period ? FG_MIN(change->min_guessed_period, guess) : guess;
    change->max_guessed_period = FG_MAX(change->max_guessed_period, guess);
    return (double)guess;
}

static void list_runs(struct analysis *analysis)
{
    const struct fg_profile *profile = analysis->profile;
    struct fg_change *change = analysis->change;
    size_t count = change->noise.run_count = FG_MAX(profile->runs.count, 2);
    change->noise.runs = FG_NEW(struct fg_noise_run, count);
    change->test = count > 2 ? FG_TEST_RUNS : FG_TEST_SAMPLES;
    analysis->periods = FG_NEW(double, count);
    for (size_t r = 0; r < count; r++) {
        struct fg_run_columns run = unpack_run(profile, r);
        double divisor = find_divisor(profile, change, &run);
        bool is_baseline = profile->runs.count ? profile->runs.items[r].is_baseline : !r;
        change->noise.runs[r] = (struct fg_noise_run){divisor, 1, is_baseline, run.samples.total};
        ++*(is_baseline ? &change->runs_before : &change->runs_after);
        if (divisor > 0 && run.weights.total)
            analysis->periods[r] = run.samples.total && mixes_waits_and_samples(profile)
                                       ? (double)run.weights.total / (double)run.samples.total
                                       : divisor;
        else
            change->test = FG_TEST_NONE;
        fg_run_columns_free(&run);
    }
}

static double side_period(const struct analysis *analysis, bool is_baseline)
{
    double period = 0;
    for (size_t r = 0; analysis->change->test && r < analysis->change->noise.run_count; r++) {
        if (analysis->change->noise.runs[r].is_baseline == is_baseline)
            period = fmax(period, analysis->periods[r]);
    }
    return period;
}

static struct fg_scale estimate_scale(const struct analysis *analysis)
{
    const struct fg_functions *functions = &analysis->change->functions;
    uint64_t *before = FG_NEW(uint64_t, 2 * functions->count), *after = before + functions->count;
    for (size_t i = 0; i < functions->count; i++) {
        before[i] = functions->items[i].self[FG_BASELINE_WEIGHTS];
        after[i] = functions->items[i].self[FG_WEIGHTS];
    }
    struct fg_scale scale = fg_scale_estimate(
        (struct fg_self_weights){before, side_period(analysis, true)},
        (struct fg_self_weights){after, side_period(analysis, false)}, functions->count);
    free(before);
    return scale;
}

static void choose_scale(struct analysis *analysis)
{
    struct fg_change *change = analysis->change;
    struct fg_change_options *options = &change->options;
    double before = (double)analysis->profile->columns[FG_BASELINE_WEIGHTS].total;
    double after = (double)analysis->profile->columns[FG_WEIGHTS].total;
    struct fg_scale scale = {options->scale, 0};
    if (options->scaling == FG_SCALE_AUTO && (scale = estimate_scale(analysis)).factor <= 0)
        options->scaling = FG_SCALE_NONE;
    if (options->scaling == FG_SCALE_TOTAL && (before <= 0 || after <= 0))
        options->scaling = FG_SCALE_NONE;
    if (options->scaling == FG_SCALE_TOTAL)
        scale.factor = after / before;
    if (options->scaling == FG_SCALE_NONE)
        scale.factor = (double)change->runs_after / (double)change->runs_before;
    change->scale = scale.factor;
    change->total_ratio =
        before > 0 ? after / before * (double)change->runs_before / (double)change->runs_after : 0;
    analysis->change->noise.length_variance = scale.variance;
}

/* One run's tested column, summed by function. */
struct run_sums {
    size_t index;
    uint64_t all;
    uint64_t *of_function[FG_EXTENT_COUNT];
};

static struct run_sums sum_run(const struct analysis *analysis, size_t r,
                               const struct fg_column *column)
{
    const struct fg_change *change = analysis->change;
    uint64_t *self = FG_NEW(uint64_t, 2 * change->functions.count),
             *total = self + change->functions.count;
    fg_functions_sum(&change->functions, analysis->profile, &change->tree, column, self, total);
    return (struct run_sums){r, column->total, {self, total}};
}

static void free_run_sums(struct run_sums *sums)
{
    free(sums->of_function[FG_SELF]);
}

static struct run_sums unpack_and_sum(const struct analysis *analysis, size_t r)
{
    struct fg_run_columns run = unpack_run(analysis->profile, r);
    struct run_sums sums = sum_run(analysis, r, tested_column(analysis, r, &run));
    fg_run_columns_free(&run);
    return sums;
}

/* A run's length in weight, relative to the first run of its side. */
static double length_within_side(const struct analysis *analysis, size_t r,
                                 const struct run_sums *first)
{
    const struct fg_change *change = analysis->change;
    double divisor = change->noise.runs[r].divisor,
           first_divisor = change->noise.runs[first->index].divisor;
    struct run_sums run = unpack_and_sum(analysis, r);
    double in_columns = (double)run.all / (double)first->all;
    if (change->options.scaling == FG_SCALE_AUTO) {
        struct fg_scale scale = fg_scale_estimate(
            (struct fg_self_weights){first->of_function[FG_SELF], first_divisor},
            (struct fg_self_weights){run.of_function[FG_SELF], divisor}, change->functions.count);
        in_columns = scale.factor > 0 ? scale.factor : in_columns;
    }
    free_run_sums(&run);
    return in_columns * (analysis->periods[r] / divisor) /
           (analysis->periods[first->index] / first_divisor);
}

/* Divides each side's length among its runs, and converts it from weight to samples. */
static void measure_runs(struct analysis *analysis, bool is_baseline)
{
    const struct fg_change *change = analysis->change;
    struct fg_noise_run *runs = change->noise.runs;
    size_t first = 0, count = change->noise.run_count;
    while (runs[first].is_baseline != is_baseline)
        first++;
    bool are_equal = count == 2 || change->options.scaling == FG_SCALE_NONE ||
                     change->options.scaling == FG_SCALE_GIVEN;
    struct run_sums of_first = are_equal ? (struct run_sums){0} : unpack_and_sum(analysis, first);
    double sum = 1;
    for (size_t r = first + 1; r < count; r++) {
        if (runs[r].is_baseline == is_baseline)
            sum += runs[r].length = are_equal ? 1 : length_within_side(analysis, r, &of_first);
    }
    free_run_sums(&of_first);
    for (size_t r = first; r < count; r++) {
        if (runs[r].is_baseline == is_baseline)
            runs[r].length *= (is_baseline ? 1 : change->scale) / sum / analysis->periods[r];
    }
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

struct families {
    struct fg_noise_sums *functions[FG_EXTENT_COUNT], *stacks[FG_EXTENT_COUNT];
};

static void add_run(const struct analysis *analysis, size_t r, struct families *families)
{
    const struct fg_change *change = analysis->change;
    const struct fg_noise *noise = &change->noise;
    struct fg_run_columns run = unpack_run(analysis->profile, r);
    const struct fg_column *column = tested_column(analysis, r, &run);
    struct run_sums sums = sum_run(analysis, r, column);
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++)
        fg_noise_add_run(noise, r, sums.of_function[extent], change->functions.count,
                         families->functions[extent]);
    uint64_t *totals = fg_profile_totals(analysis->profile, column);
    fg_noise_add_run(noise, r, column->items, column->count, families->stacks[FG_SELF]);
    fg_noise_add_run(noise, r, totals, fg_profile_stack_count(analysis->profile),
                     families->stacks[FG_TOTAL]);
    free(totals);
    free_run_sums(&sums);
    fg_run_columns_free(&run);
}

/* Four families are tested, and share alpha, so that it bounds the chance of any false alarm in
 * two runs of one program. Half goes to self weight by function, which reports rank by. */
static void test(const struct analysis *analysis)
{
    struct fg_change *change = analysis->change;
    size_t functions = change->functions.count, stacks = fg_profile_stack_count(analysis->profile);
    struct families families;
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++) {
        families.functions[extent] = FG_NEW(struct fg_noise_sums, functions);
        families.stacks[extent] = FG_NEW(struct fg_noise_sums, stacks);
    }
    for (size_t r = 0; r < change->noise.run_count; r++)
        add_run(analysis, r, &families);
    double alpha = change->options.alpha;
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++) {
        fg_noise_test(&change->noise, families.functions[extent], functions,
                      alpha / (extent == FG_SELF ? 2 : 6), change->of_function[extent]);
        fg_noise_test(&change->noise, families.stacks[extent], stacks, alpha / 6,
                      change->of_stack[extent]);
        free(families.functions[extent]);
        free(families.stacks[extent]);
    }
}

void fg_change_analyze(struct fg_change *change, const struct fg_profile *comparison,
                       const struct fg_change_options *options)
{
    *change = (struct fg_change){.options = *options};
    prepare(change, comparison);
    struct analysis analysis = {.profile = comparison, .change = change};
    list_runs(&analysis);
    choose_scale(&analysis);
    if (change->test) {
        measure_runs(&analysis, true);
        measure_runs(&analysis, false);
        test(&analysis);
    }
    free(analysis.periods);
}

void fg_change_analyze_part(struct fg_change *change, const struct fg_profile *part,
                            const struct fg_change *whole)
{
    *change = *whole;
    change->is_part = true;
    prepare(change, part);
    change->noise.runs = FG_NEW(struct fg_noise_run, whole->noise.run_count);
    memcpy(change->noise.runs, whole->noise.runs,
           whole->noise.run_count * sizeof *whole->noise.runs);
    if (change->test)
        test(&(struct analysis){.profile = part, .change = change});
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

const char *fg_test_name(enum fg_test test)
{
    return (const char *[]){"none", "samples", "runs"}[test];
}
