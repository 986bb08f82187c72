#include "diff/drift.h"

#include "diff/statistics.h"

#include <math.h>

/* A function with this many events in each run shows how runs differ. */
enum { MIN_EVENTS_PER_RUN = 30 };

/* The median of the functions' variation between runs. */
static double drift_of_replicates(const struct fg_noise *noise, struct fg_evidence *evidence,
                                  size_t function_count)
{
    FG_VECTOR(double) variances = {0};
    for (size_t i = 0; i < function_count; i++) {
        const struct fg_count *tally = fg_evidence_of_function(evidence, i, FG_SELF);
        double mean = 0, freedom;
        for (size_t r = 0; r < noise->run_count; r++)
            mean += tally[r].events / (double)noise->run_count;
        if (mean < MIN_EVENTS_PER_RUN)
            continue;
        double dispersion = fg_noise_dispersion(noise, tally, &freedom);
        /* The median of a chi-squared estimate is low by this factor (Wilson and Hilferty). */
        double median_bias = pow(1 - 2 / (9 * freedom), 3);
        fg_vector_push(&variances, (dispersion / median_bias - 1) / mean);
    }
    double variance = fg_median(variances.items, variances.count);
    free(variances.items);
    return fmax(0, variance);
}

static double excess_of(const struct fg_shift *shift)
{
    return shift->log_ratio * shift->log_ratio - shift->variance;
}

static double precision_of(const struct fg_shift *shift)
{
    return 1 / (shift->variance + FG_DEFAULT_DEVIATION * FG_DEFAULT_DEVIATION);
}

static int by_surprise(const void *left, const void *right)
{
    return FG_COMPARE(excess_of(left) * precision_of(left), excess_of(right) * precision_of(right));
}

/* One run a side differs by drift and by change at once. The functions that hardly moved are taken
 * to show the drift, less the one that stands out most, which may be the change. */
static double drift_of_pair(const struct fg_noise *noise, struct fg_evidence *evidence,
                            size_t function_count)
{
    const double max_ratio = 1.25, max_own_variance = 0.05;
    FG_VECTOR(struct fg_shift) shifts = {0};
    for (size_t i = 0; i < function_count; i++) {
        struct fg_shift shift;
        if (fg_noise_measure(noise, fg_evidence_of_function(evidence, i, FG_SELF), &shift) &&
            fabs(shift.log_ratio) <= log(max_ratio) && shift.variance <= max_own_variance)
            fg_vector_push(&shifts, shift);
    }
    fg_vector_sort(&shifts, by_surprise);
    double excess = 0, scatter = 0, weights = 0;
    for (size_t i = 0; i + 1 < shifts.count; i++) {
        double weight = pow(precision_of(&shifts.items[i]), 2);
        excess += weight * excess_of(&shifts.items[i]);
        scatter += weight * pow(shifts.items[i].log_ratio, 2);
        weights += weight;
    }
    double variance = FG_DEFAULT_DEVIATION * FG_DEFAULT_DEVIATION;
    /* Counts that repeat almost exactly, as those of instructions do, need less of a margin. */
    const double safety = 100, min_variance = 1e-6;
    if (shifts.count > 2)
        variance = fmin(variance, safety * scatter / weights + min_variance);
    if (shifts.count > 1)
        variance += fmax(0, excess / weights);
    free(shifts.items);
    return variance / 2; /* A ratio has the variance of both runs. */
}

double fg_drift_estimate(const struct fg_noise *noise, struct fg_evidence *evidence,
                         size_t function_count)
{
    return (fg_noise_has_replicates(noise) ? drift_of_replicates : drift_of_pair)(noise, evidence,
                                                                                  function_count);
}

/* Interrupts, page faults and cache misses come in bursts, which few runs cannot tell from change.
 * The more samples a run has, the more of them a burst takes, but the smaller a share. */
double fg_drift_burst(const struct fg_noise *noise, double events)
{
    const double independent_events = 1000;
    double burst = pow(events / (double)noise->run_count / independent_events, 2.0 / 3);
    double need = fg_noise_has_replicates(noise)
                      ? 1 / fg_noise_run_freedom(noise)
                      : fmin(1, 2 * noise->drift / (FG_DEFAULT_DEVIATION * FG_DEFAULT_DEVIATION));
    return 1 + need * fmax(0, burst - 1);
}

double fg_drift_margin(const struct fg_noise *noise)
{
    return expm1(2 * sqrt(2 * noise->drift));
}
