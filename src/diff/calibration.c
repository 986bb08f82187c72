#include "diff/calibration.h"

#include "base/number.h"
#include "diff/period.h"
#include "diff/scale.h"
#include "diff/statistics.h"
#include "diff/timing.h"

#include <math.h>

struct calibration {
    const struct fg_profile *profile;
    struct fg_change *change;
    bool has_unpreempted;
    struct fg_self_weights sides[2]; /* by `is_baseline` */
    struct fg_scale unchanged;       /* the ratio of the functions that did not change */
};

static uint64_t weight_of(const struct fg_run *run)
{
    uint64_t weight = 0;
    for (size_t i = 0; i < run->entries.count; i++)
        weight += run->entries.items[i].weight;
    return weight;
}

static double guess_period(const struct fg_profile *profile, struct fg_change *change,
                           const struct fg_run *run)
{
    uint64_t guess = profile->decimals ? 0 : fg_period_recover_of_run(run);
    change->min_guessed_period =
        change->max_guessed_period ? FG_MIN(change->min_guessed_period, guess) : guess;
    change->max_guessed_period = FG_MAX(change->max_guessed_period, guess);
    return (double)guess;
}

/* Returns 0 if the run's events cannot be counted. */
static double find_period(const struct fg_profile *profile, struct fg_change *change,
                          const struct fg_run *run)
{
    if (change->options.untested || !weight_of(run))
        return 0;
    if (change->noise.has_sizes)
        return run->has_samples;
    if (run->has_samples)
        return (double)fg_period_typical(run);
    double one = (double)fg_power_of_ten(profile->decimals);
    if (change->options.period > 0)
        return change->options.period * one;
    return profile->unit == FG_UNIT_SAMPLES ? one : guess_period(profile, change, run);
}

static void list_runs(struct calibration *calibration)
{
    const struct fg_profile *profile = calibration->profile;
    struct fg_change *change = calibration->change;
    struct fg_noise *noise = &change->noise;
    *noise = (struct fg_noise){.runs = FG_NEW(struct fg_noise_run, profile->runs.count),
                               .run_count = profile->runs.count,
                               .has_sizes = fg_profile_has_sizes(profile),
                               .alpha = change->options.alpha,
                               .length_freedom = INFINITY};
    change->test = fg_noise_has_replicates(noise) ? FG_TEST_RUNS : FG_TEST_SAMPLES;
    for (size_t r = 0; r < noise->run_count; r++) {
        const struct fg_run *run = &profile->runs.items[r];
        noise->runs[r] = (struct fg_noise_run){.period = find_period(profile, change, run),
                                               .blocks = run->blocks,
                                               .is_baseline = run->is_baseline};
        ++*(run->is_baseline ? &change->runs_before : &change->runs_after);
        if (noise->runs[r].period <= 0)
            change->test = FG_TEST_NONE;
    }
    noise->is_paired = change->options.pairing && change->runs_before == change->runs_after;
}

static bool has_weight(const struct fg_profile *profile, bool of_preemption)
{
    for (fg_stack_id id = 0; id < fg_profile_stack_count(profile); id++) {
        if (fg_profile_counts(profile, id) &&
            fg_profile_is_preemption(profile, id) == of_preemption)
            return true;
    }
    return false;
}

/* Adds what shows the length of a run. Waits and allocations show it by their number, since their
 * sizes are what may have changed. Preemption shows only the load on the machine. */
static void add_votes(const struct calibration *calibration, size_t r,
                      struct fg_self_weights *votes)
{
    const struct fg_change *change = calibration->change;
    const struct fg_run *run = &calibration->profile->runs.items[r];
    bool by_number = change->test && change->noise.has_sizes;
    for (size_t i = 0; i < run->entries.count; i++) {
        struct fg_run_entry entry = run->entries.items[i];
        uint32_t function = change->functions.of_self[entry.stack];
        if (function != FG_NO_FUNCTION &&
            !(calibration->has_unpreempted &&
              fg_profile_is_preemption(calibration->profile, entry.stack)))
            votes->weights[function] += by_number ? entry.samples : entry.weight;
    }
    votes->period = change->test ? fmax(votes->period, change->noise.runs[r].period) : 0;
}

static void choose_scale(const struct calibration *calibration)
{
    struct fg_change *change = calibration->change;
    struct fg_change_options *options = &change->options;
    double before = (double)calibration->profile->columns[FG_BASELINE_WEIGHTS].total;
    double after = (double)calibration->profile->columns[FG_WEIGHTS].total;
    double runs = (double)change->runs_after / (double)change->runs_before;
    if (options->scaling == FG_SCALE_AUTO && calibration->unchanged.is_doubtful &&
        fabs(log(after / before / runs)) < fabs(log(calibration->unchanged.factor / runs)))
        options->scaling = FG_SCALE_TOTAL;
    if ((options->scaling == FG_SCALE_AUTO && calibration->unchanged.factor <= 0) ||
        (options->scaling == FG_SCALE_TOTAL && (before <= 0 || after <= 0)))
        options->scaling = FG_SCALE_NONE;
    change->scale = options->scaling == FG_SCALE_AUTO    ? calibration->unchanged.factor
                    : options->scaling == FG_SCALE_TOTAL ? after / before
                    : options->scaling == FG_SCALE_NONE  ? runs
                                                         : options->scale;
    change->total_ratio = before > 0 ? after / before / runs : 0;
}

/* A run's length relative to all runs of its side, or 0 if that is unknown. */
static double length_within_side(const struct calibration *calibration, size_t r)
{
    const struct fg_change *change = calibration->change;
    const struct fg_run *run = &calibration->profile->runs.items[r];
    enum fg_column_id side = run->is_baseline ? FG_BASELINE_WEIGHTS : FG_WEIGHTS;
    if (change->options.scaling == FG_SCALE_TOTAL)
        return (double)weight_of(run) / (double)calibration->profile->columns[side].total;
    struct fg_self_weights votes = {FG_NEW(uint64_t, change->functions.count)};
    add_votes(calibration, r, &votes);
    double length =
        fg_scale_estimate(calibration->sides[run->is_baseline], votes, change->functions.count)
            .factor;
    free(votes.weights);
    return length;
}

/* Gives the runs of one side lengths that add up to 1. */
static void measure_side(const struct calibration *calibration, bool is_baseline)
{
    const struct fg_change *change = calibration->change;
    struct fg_noise_run *runs = change->noise.runs;
    size_t count = is_baseline ? change->runs_before : change->runs_after;
    double sum = 0;
    for (size_t r = 0; r < change->noise.run_count; r++) {
        if (runs[r].is_baseline != is_baseline)
            continue;
        double length = count > 1 ? length_within_side(calibration, r) : 0;
        sum += runs[r].length = length > 0 ? length : 1 / (double)count;
    }
    for (size_t r = 0; r < change->noise.run_count; r++)
        runs[r].length /= runs[r].is_baseline == is_baseline ? sum : 1;
}

/* The uncertainty in the ratio of the sides' mean lengths, from the spread within them. It is not
 * taken of logarithms, in which one very slow run would count for less than it does in the sums. */
static struct fg_interval spread_of_lengths(const struct fg_change *change)
{
    const struct fg_noise *noise = &change->noise;
    FG_VECTOR(double) before = {0}, after = {0};
    for (size_t r = 0; r < noise->run_count; r++) {
        if (noise->runs[r].is_baseline)
            fg_vector_push(&before, noise->runs[r].length * (double)change->runs_before);
        else
            fg_vector_push(&after, noise->runs[r].length * (double)change->runs_after);
    }
    struct fg_interval spread =
        noise->is_paired ? fg_paired_difference(before.items, after.items, before.count)
                         : fg_difference(before.items, before.count, after.items, after.count);
    free(before.items);
    free(after.items);
    return spread;
}

/* Returns the ratio of the sides that counts as no change. Runs of equal work still differ in
 * length, with the machine's speed. If the sides differ by no more than that, the difference is
 * divided out too, which shows a change in one function far more sharply. */
static double choose_null_ratio(const struct calibration *calibration)
{
    struct fg_change *change = calibration->change;
    const double chance = 1 - fg_timing_confidence(change->options.alpha);
    struct fg_noise *noise = &change->noise;
    struct fg_scale unchanged = calibration->unchanged;
    if (change->options.scaling == FG_SCALE_AUTO)
        noise->length_variance = unchanged.variance;
    if (change->options.scaling == FG_SCALE_AUTO || change->options.scaling == FG_SCALE_TOTAL ||
        !fg_noise_has_replicates(noise))
        return change->scale;
    struct fg_interval spread = spread_of_lengths(change);
    if (unchanged.factor > 0 && spread.variance > unchanged.variance &&
        fg_student_p(log(unchanged.factor / change->scale) / sqrt(spread.variance),
                     spread.freedom) > chance) {
        noise->length_variance = unchanged.variance;
        return unchanged.factor;
    }
    noise->length_variance = fmax(0, spread.variance - unchanged.variance);
    noise->length_freedom = spread.freedom;
    return change->scale;
}

static void measure_runs(const struct calibration *calibration)
{
    struct fg_noise *noise = &calibration->change->noise;
    measure_side(calibration, true);
    measure_side(calibration, false);
    double ratio = choose_null_ratio(calibration);
    for (size_t r = 0; r < noise->run_count; r++)
        noise->runs[r].length *= (noise->runs[r].is_baseline ? 1 : ratio) / noise->runs[r].period;
}

void fg_change_calibrate(struct fg_change *change, const struct fg_profile *comparison)
{
    size_t count = change->functions.count;
    struct calibration calibration = {
        .profile = comparison,
        .change = change,
        .has_unpreempted = has_weight(comparison, false),
        .sides = {{FG_NEW(uint64_t, count)}, {FG_NEW(uint64_t, count)}},
    };
    list_runs(&calibration);
    /* One run cannot tell the machine's load from change, and commands that run together preempt
     * each other. */
    change->omits_preemption =
        (change->test == FG_TEST_SAMPLES || change->options.pairing == FG_PAIRED_TOGETHER) &&
        !change->options.is_one_recording && calibration.has_unpreempted &&
        has_weight(comparison, true);
    for (size_t r = 0; r < comparison->runs.count; r++)
        add_votes(&calibration, r, &calibration.sides[comparison->runs.items[r].is_baseline]);
    calibration.unchanged =
        fg_scale_estimate(calibration.sides[true], calibration.sides[false], count);
    choose_scale(&calibration);
    if (change->test)
        measure_runs(&calibration);
    free(calibration.sides[true].weights);
    free(calibration.sides[false].weights);
}
