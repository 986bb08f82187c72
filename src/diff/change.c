#include "diff/change.h"

#include "base/number.h"
#include "diff/period.h"
#include "diff/scale.h"

#include <math.h>

/* The working state of fg_change_analyze. */
struct analysis {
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

/* One long wait would make every sample of such a profile look like no evidence. */
static bool mixes_waits_and_samples(const struct fg_profile *profile)
{
    return profile->origin.event && !strcmp(profile->origin.event, FG_WALL_CLOCK);
}

static struct fg_column tested_column(const struct fg_profile *profile, const struct fg_run *run,
                                      bool has_samples)
{
    return has_samples && mixes_waits_and_samples(profile) ? run->samples : run->weights;
}

/* What a run's column must be divided by to give sample counts, or 0 if nothing does. */
static double find_divisor(const struct fg_profile *profile, struct fg_change *change,
                           const struct fg_run *run)
{
    /* How often a thread waited or allocated says nothing of how long or how much. */
    if (change->options.untested || profile->origin.waits || profile->unit == FG_UNIT_BYTES)
        return 0;
    if (run->samples.total)
        return mixes_waits_and_samples(profile) ? 1
                                                : fg_period_effective(&run->weights, &run->samples);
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
    struct fg_change *change = analysis->change;
    size_t count = change->noise.run_count = FG_MAX(analysis->profile->runs.count, 2);
    change->noise.runs = FG_NEW(struct fg_noise_run, count);
    change->test = count > 2 ? FG_TEST_RUNS : FG_TEST_SAMPLES;
    analysis->periods = FG_NEW(double, count);
    for (size_t r = 0; r < count; r++) {
        struct fg_run run = run_at(analysis->profile, r);
        double divisor = find_divisor(analysis->profile, change, &run);
        struct fg_column column = tested_column(analysis->profile, &run, run.samples.total);
        change->noise.runs[r] =
            (struct fg_noise_run){column, divisor, 1, run.is_baseline, run.samples.total};
        ++*(run.is_baseline ? &change->runs_before : &change->runs_after);
        if (divisor > 0 && run.weights.total)
            analysis->periods[r] = divisor * (double)run.weights.total / (double)column.total;
        else
            change->test = FG_TEST_NONE;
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

/* A run's length in weight, relative to the other runs of its side. */
static double length_within_side(const struct analysis *analysis, size_t r, size_t first_of_side)
{
    const struct fg_noise_run *run = &analysis->change->noise.runs[r],
                              *first = &analysis->change->noise.runs[first_of_side];
    double in_columns = (double)run->column.total / (double)first->column.total;
    enum fg_scaling scaling = analysis->change->options.scaling;
    if (scaling == FG_SCALE_NONE || scaling == FG_SCALE_GIVEN || r == first_of_side)
        return 1;
    if (scaling == FG_SCALE_AUTO) {
        uint64_t *const *self = analysis->sums[FG_SELF];
        struct fg_scale scale = fg_scale_estimate(
            (struct fg_self_weights){self[first_of_side], first->divisor},
            (struct fg_self_weights){self[r], run->divisor}, analysis->change->functions.count);
        in_columns = scale.factor > 0 ? scale.factor : in_columns;
    }
    return in_columns * (analysis->periods[r] / run->divisor) /
           (analysis->periods[first_of_side] / first->divisor);
}

/* Divides each side's length among its runs, and converts it from weight to samples. */
static void measure_runs(struct analysis *analysis, bool is_baseline)
{
    struct fg_noise_run *runs = analysis->change->noise.runs;
    size_t first = 0;
    while (runs[first].is_baseline != is_baseline)
        first++;
    double sum = 0;
    for (size_t r = first; r < analysis->change->noise.run_count; r++) {
        if (runs[r].is_baseline == is_baseline)
            sum += runs[r].length = length_within_side(analysis, r, first);
    }
    for (size_t r = first; r < analysis->change->noise.run_count; r++) {
        if (runs[r].is_baseline == is_baseline)
            runs[r].length *=
                (is_baseline ? 1 : analysis->change->scale) / sum / analysis->periods[r];
    }
}

static void free_sums(struct analysis *analysis)
{
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++) {
        for (size_t r = 0; r < analysis->change->noise.run_count; r++)
            free(analysis->sums[extent][r]);
        free(analysis->sums[extent]);
    }
}

static void allocate_sums(struct analysis *analysis)
{
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++)
        analysis->sums[extent] = FG_NEW(uint64_t *, analysis->change->noise.run_count);
}

/* Four families are tested, and share alpha, so that it bounds the chance of any false alarm in
 * two runs of one program. Half goes to self weight by function, which reports and the gate use. */
static void test_functions(struct analysis *analysis)
{
    struct fg_change *change = analysis->change;
    size_t count = change->functions.count;
    allocate_sums(analysis);
    for (size_t r = 0; r < analysis->change->noise.run_count; r++) {
        uint64_t *self = analysis->sums[FG_SELF][r] = FG_NEW(uint64_t, count);
        uint64_t *total = analysis->sums[FG_TOTAL][r] = FG_NEW(uint64_t, count);
        fg_functions_sum(&change->functions, analysis->profile, &change->tree,
                         &analysis->change->noise.runs[r].column, self, total);
    }
    /* A part has no periods, and keeps the lengths of the whole. */
    if (analysis->periods) {
        measure_runs(analysis, true);
        measure_runs(analysis, false);
    }
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++)
        fg_noise_test(&analysis->change->noise, analysis->sums[extent], count,
                      change->options.alpha / (extent == FG_SELF ? 2 : 6),
                      change->of_function[extent]);
    free_sums(analysis);
}

static void test_stacks(struct analysis *analysis)
{
    size_t count = fg_profile_stack_count(analysis->profile);
    allocate_sums(analysis);
    for (size_t r = 0; r < analysis->change->noise.run_count; r++) {
        const struct fg_column *column = &analysis->change->noise.runs[r].column;
        analysis->sums[FG_SELF][r] = FG_NEW(uint64_t, count);
        for (fg_stack_id id = 0; id < column->count; id++)
            analysis->sums[FG_SELF][r][id] = column->items[id];
        analysis->sums[FG_TOTAL][r] = fg_profile_totals(analysis->profile, column);
    }
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++)
        fg_noise_test(&analysis->change->noise, analysis->sums[extent], count,
                      analysis->change->options.alpha / 6, analysis->change->of_stack[extent]);
    free_sums(analysis);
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

static void test(struct analysis *analysis)
{
    if (!analysis->change->test)
        return;
    test_functions(analysis);
    test_stacks(analysis);
}

void fg_change_analyze(struct fg_change *change, const struct fg_profile *comparison,
                       const struct fg_change_options *options)
{
    *change = (struct fg_change){.options = *options};
    prepare(change, comparison);
    struct analysis analysis = {.profile = comparison, .change = change};
    list_runs(&analysis);
    choose_scale(&analysis);
    test(&analysis);
    free(analysis.periods);
}

void fg_change_analyze_part(struct fg_change *change, const struct fg_profile *part,
                            const struct fg_change *whole)
{
    *change = *whole;
    change->is_part = true;
    prepare(change, part);
    change->noise.runs = FG_NEW(struct fg_noise_run, whole->noise.run_count);
    for (size_t r = 0; r < whole->noise.run_count; r++) {
        struct fg_run run = run_at(part, r);
        change->noise.runs[r] = whole->noise.runs[r];
        change->noise.runs[r].column = tested_column(part, &run, whole->noise.runs[r].has_samples);
    }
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

double fg_change_share_of(const struct fg_change *change, const struct fg_profile *comparison,
                          uint64_t before, uint64_t after)
{
    double rise = (double)after / change->scale - (double)before;
    double whole = (double)comparison->columns[FG_BASELINE_WEIGHTS].total;
    bool is_rounding = fabs(rise) <= (double)before * 1e-12;
    return is_rounding || whole <= 0 ? 0 : rise / whole;
}

double fg_change_share(const struct fg_change *change, const struct fg_profile *comparison,
                       size_t function, enum fg_extent extent)
{
    const struct fg_function *row = &change->functions.items[function];
    const uint64_t *sums = extent == FG_SELF ? row->self : row->total;
    return fg_change_share_of(change, comparison, sums[FG_BASELINE_WEIGHTS], sums[FG_WEIGHTS]);
}

double fg_change_whole_rise(const struct fg_change *change, const struct fg_profile *comparison)
{
    const struct fg_column *columns = comparison->columns;
    double share = fg_change_share_of(change, comparison, columns[FG_BASELINE_WEIGHTS].total,
                                      columns[FG_WEIGHTS].total);
    return !change->test || change->of_stack[FG_TOTAL][FG_ROOT_STACK] > 0 ? fmax(share, 0) : 0;
}

bool fg_change_is_on_both_sides(const struct fg_change *change, size_t function)
{
    const uint64_t *totals = change->functions.items[function].total;
    return totals[FG_BASELINE_WEIGHTS] && totals[FG_WEIGHTS];
}

bool fg_change_may_hide_uniform_change(const struct fg_change *change)
{
    const double tolerance = 1.1;
    double per_run = change->scale * (double)change->runs_before / (double)change->runs_after;
    return change->options.scaling == FG_SCALE_AUTO && fmax(per_run, 1 / per_run) > tolerance;
}

/* Samples may differ in weight, so their number can rise where the weight falls. */
bool fg_change_is_reported(const struct fg_change *change, size_t function, enum fg_extent extent,
                           double share)
{
    return change->test ? share * change->of_function[extent][function] > 0 : share != 0;
}

const char *fg_test_name(enum fg_test test)
{
    return (const char *[]){"none", "samples", "runs"}[test];
}
