#include "diff/noise.h"

#include "diff/statistics.h"

#include <math.h>

enum {
    /* Fewer samples could not pass the test, and would only make the correction harsher. */
    MIN_SAMPLES = 10,
    /* An item with this many in each run shows how runs differ, beyond sampling. */
    MIN_SAMPLES_FOR_VARIATION = 30,
    /* The weight of the typical variance when it is pooled with one item's own. */
    PRIOR_DEGREES_OF_FREEDOM = 16,
};

enum side { AFTER, BEFORE };

struct sums {
    double samples[2], length[2]; /* by side */
    double dispersion;            /* the variance within sides, over that of sampling alone */
};

static double samples_of(const struct sums *sums)
{
    return sums->samples[AFTER] + sums->samples[BEFORE];
}

static struct sums sum_item(const struct fg_noise *noise, uint64_t *const *items, size_t index)
{
    struct sums sums = {0};
    for (size_t r = 0; r < noise->run_count; r++) {
        const struct fg_noise_run *run = &noise->runs[r];
        sums.samples[run->is_baseline] += (double)items[r][index] / run->divisor;
        sums.length[run->is_baseline] += run->length;
    }
    for (size_t r = 0; noise->run_count > 2 && r < noise->run_count; r++) {
        const struct fg_noise_run *run = &noise->runs[r];
        double expected =
            sums.samples[run->is_baseline] * run->length / sums.length[run->is_baseline];
        double residual = (double)items[r][index] / run->divisor - expected;
        if (expected > 0)
            sums.dispersion += residual * residual / expected / (double)(noise->run_count - 2);
    }
    return sums;
}

/* The squared share by which a typical item varies between runs, beyond sampling. */
static double typical_variation(const struct fg_noise *noise, uint64_t *const *items, size_t count)
{
    if (noise->run_count <= 2)
        return 0;
    /* The median of a chi-squared variance estimate is low by this factor (Wilson-Hilferty). */
    double median_bias = pow(1 - 2 / (9 * (double)(noise->run_count - 2)), 3);
    FG_VECTOR(double) variations = {0};
    for (size_t i = 0; i < count; i++) {
        struct sums sums = sum_item(noise, items, i);
        double mean = samples_of(&sums) / (double)noise->run_count;
        if (mean >= MIN_SAMPLES_FOR_VARIATION)
            fg_vector_push(&variations, (sums.dispersion / median_bias - 1) / mean);
    }
    double variation = fg_median(variations.items, variations.count);
    free(variations.items);
    return fmax(0, variation);
}

/* If nothing changed, each of an item's samples falls on the side after with a known chance. */
static double p_value(const struct fg_noise *noise, const struct sums *sums, double variation)
{
    double samples = samples_of(sums);
    double chance = sums->length[AFTER] / (sums->length[AFTER] + sums->length[BEFORE]);
    double variance = samples * chance * (1 - chance);
    double scale_variance = variance * noise->length_variance;
    double p = fg_binomial_p(sums->samples[AFTER] / (1 + scale_variance),
                             sums->samples[BEFORE] / (1 + scale_variance), chance);
    if (noise->run_count <= 2)
        return p;
    /* A few runs give a poor estimate of one item's variance, so it is pooled with the typical
     * variance. The more the item differs from that, the less weight the typical one gets. */
    double typical = 1 + variation * samples / (double)noise->run_count;
    double own = fmax(sums->dispersion, typical), own_freedom = (double)(noise->run_count - 2);
    double similarity = fmin(1, 2 * typical / own);
    double prior_freedom = PRIOR_DEGREES_OF_FREEDOM * similarity * similarity,
           freedom = own_freedom + prior_freedom;
    double dispersion = (own_freedom * own + prior_freedom * typical) / freedom;
    double t =
        (sums->samples[AFTER] - samples * chance) / sqrt(variance * (dispersion + scale_variance));
    return fmax(p, fg_student_p(t, freedom));
}

void fg_noise_test(const struct fg_noise *noise, uint64_t *const *items, size_t count, double alpha,
                   int8_t *directions)
{
    double variation = typical_variation(noise, items, count);
    FG_VECTOR(double) p_values = {0};
    for (size_t i = 0; i < count; i++) {
        struct sums sums = sum_item(noise, items, i);
        directions[i] = 0;
        if (samples_of(&sums) < MIN_SAMPLES)
            continue;
        bool rose =
            sums.samples[AFTER] * sums.length[BEFORE] > sums.samples[BEFORE] * sums.length[AFTER];
        directions[i] = rose ? 1 : -1;
        fg_vector_push(&p_values, p_value(noise, &sums, variation));
    }
    double threshold = fg_discovery_threshold(p_values.items, p_values.count, alpha);
    for (size_t i = 0, tested = 0; i < count && tested < p_values.count; i++) {
        if (directions[i] && p_values.items[tested++] > threshold)
            directions[i] = 0;
    }
    free(p_values.items);
}
