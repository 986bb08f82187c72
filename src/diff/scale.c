#include "diff/scale.h"

#include "base/vector.h"

#include <math.h>

struct vote {
    double ratio, weight;
};

static int by_ratio(const void *left, const void *right)
{
    return FG_COMPARE(((const struct vote *)left)->ratio, ((const struct vote *)right)->ratio);
}

/* The hottest function is the likeliest to have been worked on, so it must not outvote the rest,
 * unless they have next to no samples. */
static void cap_largest(struct vote *votes, size_t count)
{
    size_t largest = 0;
    double second = 0;
    for (size_t i = 1; i < count; i++) {
        second = fmax(second, fmin(votes[i].weight, votes[largest].weight));
        largest = votes[i].weight > votes[largest].weight ? i : largest;
    }
    const double weight_of_few_samples = 3;
    if (count > 1)
        votes[largest].weight = fmin(votes[largest].weight, fmax(second, weight_of_few_samples));
}

/* A tie goes to the ratio that is closer to 1. */
static double weighted_median(struct vote *votes, size_t count)
{
    qsort(votes, count, sizeof *votes, by_ratio);
    double all = 0, below = 0;
    for (size_t i = 0; i < count; i++)
        all += votes[i].weight;
    for (size_t i = 0; i + 1 < count; i++) {
        below += votes[i].weight;
        if (below > all / 2 || (below == all / 2 && votes[i].ratio * votes[i + 1].ratio >= 1))
            return votes[i].ratio;
    }
    return count ? votes[count - 1].ratio : 0;
}

/* More samples make a ratio more precise, but only until the function's own variation from run to
 * run outweighs that of sampling. So a few large functions cannot outvote many small ones. */
static double precision(double a, double b, struct fg_self_weights before,
                        struct fg_self_weights after)
{
    const double variation = 0.05;
    if (before.period <= 0 || after.period <= 0)
        return sqrt(a * b / (a + b));
    return 1 / sqrt(before.period / a + after.period / b + variation * variation);
}

static struct vote vote_of(double a, double b, struct fg_self_weights before,
                           struct fg_self_weights after)
{
    return (struct vote){b / a, precision(a, b, before, after)};
}

/* Each function votes for its ratio, with a weight that follows the ratio's precision. Those with a
 * handful of samples have ratios such as 2 to 3 by chance, so they share one vote. */
static double median_ratio(struct fg_self_weights before, struct fg_self_weights after,
                           size_t count)
{
    const double handful = 8;
    struct vote *votes = FG_NEW(struct vote, count);
    size_t voters = 0;
    double small_before = 0, small_after = 0;
    for (size_t i = 0; i < count; i++) {
        double a = (double)before.weights[i], b = (double)after.weights[i];
        if (a <= 0 || b <= 0)
            continue;
        if (a < handful * before.period && b < handful * after.period) {
            small_before += a;
            small_after += b;
        } else {
            votes[voters++] = vote_of(a, b, before, after);
        }
    }
    if (small_before > 0)
        votes[voters++] = vote_of(small_before, small_after, before, after);
    cap_largest(votes, voters);
    double ratio = weighted_median(votes, voters);
    free(votes);
    return ratio;
}

static bool is_unchanged(double a, double b, double factor, struct fg_self_weights before,
                         struct fg_self_weights after)
{
    const double deviations = 2.5, tolerance_without_periods = 0.05;
    double expected = (a + b) / (1 + factor); /* the weight before, if nothing changed */
    if (before.period <= 0 || after.period <= 0)
        return fabs(b - factor * a) <= tolerance_without_periods * factor * expected;
    double variance = factor * expected * (after.period + factor * before.period);
    return fabs(b - factor * a) <= deviations * sqrt(variance);
}

/* Whether the unchanged functions are in effect one, which is a small part of a run. */
static bool rests_on_one_function(double factor, struct fg_self_weights before,
                                  struct fg_self_weights after, size_t count)
{
    double all_before = 0, all_after = 0, unchanged = 0, largest = 0;
    for (size_t i = 0; i < count; i++) {
        double a = (double)before.weights[i], b = (double)after.weights[i];
        all_before += a;
        all_after += b;
        if (is_unchanged(a, b, factor, before, after)) {
            unchanged += a;
            largest = fmax(largest, a);
        }
    }
    return largest > 0.8 * unchanged && unchanged < fmax(all_before, all_after / factor) / 3;
}

/* The median is robust but noisy, so it only picks the functions whose sums give the answer. */
struct fg_scale fg_scale_estimate(struct fg_self_weights before, struct fg_self_weights after,
                                  size_t count)
{
    enum { REFINEMENTS = 10 };
    struct fg_scale scale = {.factor = median_ratio(before, after, count)};
    for (int round = 0; round < REFINEMENTS && scale.factor > 0; round++) {
        double sum_before = 0, sum_after = 0;
        for (size_t i = 0; i < count; i++) {
            double a = (double)before.weights[i], b = (double)after.weights[i];
            if (is_unchanged(a, b, scale.factor, before, after)) {
                sum_before += a;
                sum_after += b;
            }
        }
        if (sum_before <= 0 || sum_after <= 0)
            break;
        scale.factor = sum_after / sum_before;
        scale.variance = before.period / sum_before + after.period / sum_after;
    }
    scale.is_doubtful =
        scale.factor > 0 && rests_on_one_function(scale.factor, before, after, count);
    return scale;
}
