#include "diff/statistics.h"

#include "base/vector.h"

#include <math.h>

/* The continued fraction of the incomplete beta function, by Lentz's method. It takes about as
 * many steps as the square root of its larger parameter. */
static double beta_fraction(double x, double a, double b)
{
    enum { MAX_STEPS = 100000 };
    const double tiny = 1e-300;
    double value = tiny, upper = tiny, lower = 0, term = 1;
    for (int step = 1; step < MAX_STEPS; step++) {
        lower = 1 + term * lower;
        lower = 1 / (fabs(lower) < tiny ? tiny : lower);
        upper = 1 + term / upper;
        upper = fabs(upper) < tiny ? tiny : upper;
        value *= upper * lower;
        if (step > 1 && fabs(upper * lower - 1) < 1e-10)
            break;
        double m = floor(step / 2.0);
        term = step % 2 ? -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
                        : m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
    }
    return value;
}

/* The regularised incomplete beta function. */
static double beta_probability(double x, double a, double b)
{
    if (x <= 0 || b <= 0)
        return 0;
    if (x >= 1 || a <= 0)
        return 1;
    double front = exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log1p(-x));
    return x < (a + 1) / (a + b + 2) ? front * beta_fraction(x, a, b) / a
                                     : 1 - front * beta_fraction(1 - x, b, a) / b;
}

double fg_binomial_p(double hits, double misses, double chance)
{
    double tail = hits > chance * (hits + misses) ? beta_probability(chance, hits, misses + 1)
                                                  : beta_probability(1 - chance, misses, hits + 1);
    return fmin(1, 2 * tail);
}

double fg_student_p(double t, double degrees_of_freedom)
{
    double x = degrees_of_freedom / (degrees_of_freedom + t * t);
    return beta_probability(x, degrees_of_freedom / 2, 0.5);
}

double fg_student_t(double p, double degrees_of_freedom)
{
    enum { BISECTIONS = 50 };
    double low = 1e-9, high = 1e9;
    for (int i = 0; i < BISECTIONS; i++) {
        double t = sqrt(low * high);
        *(fg_student_p(t, degrees_of_freedom) > p ? &low : &high) = t;
    }
    return high;
}

static double mean_of(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum / (double)count;
}

static double squared_deviations(const double *values, size_t count)
{
    double mean = mean_of(values, count), sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (values[i] - mean) * (values[i] - mean);
    return sum;
}

struct fg_interval fg_difference(const double *before, size_t before_count, const double *after,
                                 size_t after_count)
{
    double freedom = (double)(before_count + after_count - 2);
    double pooled =
        (squared_deviations(before, before_count) + squared_deviations(after, after_count)) /
        freedom;
    return (struct fg_interval){mean_of(after, after_count) - mean_of(before, before_count),
                                pooled / (double)before_count + pooled / (double)after_count,
                                freedom};
}

struct fg_interval fg_paired_difference(const double *before, const double *after, size_t count)
{
    double mean = mean_of(after, count) - mean_of(before, count), sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += pow(after[i] - before[i] - mean, 2);
    double freedom = (double)(count - 1);
    return (struct fg_interval){mean, sum / freedom / (double)count, freedom};
}

static int compare_numbers(const void *left, const void *right)
{
    return FG_COMPARE(*(const double *)left, *(const double *)right);
}

void fg_sort_numbers(double *values, size_t count)
{
    if (count)
        qsort(values, count, sizeof *values, compare_numbers);
}

double fg_median(double *values, size_t count)
{
    fg_sort_numbers(values, count);
    return count ? (values[(count - 1) / 2] + values[count / 2]) / 2 : 0;
}
