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

/* What the items of one test have in common. */
struct family {
    const struct fg_noise *noise;
    double length[2]; /* by side */
    double variation; /* the squared share by which a typical item varies between runs, beyond
                         sampling */
};

static double samples_of(const struct fg_noise_sums *sums)
{
    return sums->samples[AFTER] + sums->samples[BEFORE];
}

void fg_noise_add_run(const struct fg_noise *noise, size_t r, const uint64_t *items, size_t count,
                      struct fg_noise_sums *sums)
{
    const struct fg_noise_run *run = &noise->runs[r];
    for (size_t i = 0; i < count; i++) {
        if (!items[i])
            continue;
        double samples = (double)items[i] / run->divisor;
        sums[i].samples[run->is_baseline] += samples;
        sums[i].squares[run->is_baseline] += samples * samples / run->length;
    }
}

/* The variance within sides, over that of sampling alone. This is Pearson's statistic, multiplied
 * out so that a run without the item adds nothing to the sums. */
static double dispersion_of(const struct family *family, const struct fg_noise_sums *sums)
{
    double statistic = 0;
    for (enum side side = AFTER; side <= BEFORE; side++) {
        if (sums->samples[side] > 0)
            statistic += sums->squares[side] * family->length[side] / sums->samples[side] -
                         sums->samples[side];
    }
    return statistic / (double)(family->noise->run_count - 2);
}

static double typical_variation(const struct family *family, const struct fg_noise_sums *sums,
                                size_t count)
{
    size_t runs = family->noise->run_count;
    if (runs <= 2)
        return 0;
    /* The median of a chi-squared variance estimate is low by this factor (Wilson-Hilferty). */
    double median_bias = pow(1 - 2 / (9 * (double)(runs - 2)), 3);
    FG_VECTOR(double) variations = {0};
    for (size_t i = 0; i < count; i++) {
        double mean = samples_of(&sums[i]) / (double)runs;
        if (mean >= MIN_SAMPLES_FOR_VARIATION)
            fg_vector_push(&variations, (dispersion_of(family, &sums[i]) / median_bias - 1) / mean);
    }
    double variation = fg_median(variations.items, variations.count);
    free(variations.items);
    return fmax(0, variation);
}

/* If nothing changed, each of an item's samples falls on the side after with a known chance. */
static double p_value(const struct family *family, const struct fg_noise_sums *sums)
{
    const struct fg_noise *noise = family->noise;
    double samples = samples_of(sums);
    double chance = family->length[AFTER] / (family->length[AFTER] + family->length[BEFORE]);
    double variance = samples * chance * (1 - chance);
    double scale_variance = variance * noise->length_variance;
    double p = fg_binomial_p(sums->samples[AFTER] / (1 + scale_variance),
                             sums->samples[BEFORE] / (1 + scale_variance), chance);
    if (noise->run_count <= 2)
        return p;
    /* A few runs give a poor estimate of one item's variance, so it is pooled with the typical
     * variance. The more the item differs from that, the less weight the typical one gets. */
    double typical = 1 + family->variation * samples / (double)noise->run_count;
    double own = fmax(dispersion_of(family, sums), typical),
           own_freedom = (double)(noise->run_count - 2);
    double similarity = fmin(1, 2 * typical / own);
    double prior_freedom = PRIOR_DEGREES_OF_FREEDOM * similarity * similarity,
           freedom = own_freedom + prior_freedom;
    double dispersion = (own_freedom * own + prior_freedom * typical) / freedom;
    double t =
        (sums->samples[AFTER] - samples * chance) / sqrt(variance * (dispersion + scale_variance));
    return fmax(p, fg_student_p(t, freedom));
}

void fg_noise_test(const struct fg_noise *noise, const struct fg_noise_sums *sums, size_t count,
                   double alpha, int8_t *directions)
{
    struct family family = {.noise = noise};
    for (size_t r = 0; r < noise->run_count; r++)
        family.length[noise->runs[r].is_baseline] += noise->runs[r].length;
    family.variation = typical_variation(&family, sums, count);
    FG_VECTOR(double) p_values = {0};
    for (size_t i = 0; i < count; i++) {
        directions[i] = 0;
        if (samples_of(&sums[i]) < MIN_SAMPLES)
            continue;
        bool rose = sums[i].samples[AFTER] * family.length[BEFORE] >
                    sums[i].samples[BEFORE] * family.length[AFTER];
        directions[i] = rose ? 1 : -1;
        fg_vector_push(&p_values, p_value(&family, &sums[i]));
    }
    double threshold = fg_discovery_threshold(p_values.items, p_values.count, alpha);
    for (size_t i = 0, tested = 0; i < count && tested < p_values.count; i++) {
        if (directions[i] && p_values.items[tested++] > threshold)
            directions[i] = 0;
    }
    free(p_values.items);
}
