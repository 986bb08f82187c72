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

static int compare_numbers(const void *left, const void *right)
{
    return FG_COMPARE(*(const double *)left, *(const double *)right);
}

double fg_discovery_threshold(const double *p_values, size_t count, double alpha)
{
    FG_VECTOR(double) candidates = {0};
    for (size_t i = 0; i < count; i++) {
        if (p_values[i] <= alpha)
            fg_vector_push(&candidates, p_values[i]);
    }
    fg_vector_sort(&candidates, compare_numbers);
    size_t rank = candidates.count;
    while (rank && candidates.items[rank - 1] > alpha * (double)rank / (double)count)
        rank--;
    double threshold = rank ? candidates.items[rank - 1] : -1;
    free(candidates.items);
    return threshold;
}

double fg_median(double *values, size_t count)
{
    if (!count)
        return 0;
    qsort(values, count, sizeof *values, compare_numbers);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}
