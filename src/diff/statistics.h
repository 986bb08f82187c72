/* statistics.h: the tests behind a comparison. Each p-value is two-sided. */
#ifndef FG_DIFF_STATISTICS_H
#define FG_DIFF_STATISTICS_H

#include <stddef.h>

/* The exact test that `hits` of `hits + misses` trials fit a chance of `chance` each. The counts
 * need not be whole. */
double fg_binomial_p(double hits, double misses, double chance);

double fg_student_p(double t, double degrees_of_freedom);

/* The t that has this p-value. */
double fg_student_t(double p, double degrees_of_freedom);

/* An estimate, and what a t-test needs to know of it. */
struct fg_interval {
    double mean, variance, freedom;
};

/* The mean of `after` less that of `before`. It needs three values in all, or two pairs. */
struct fg_interval fg_difference(const double *before, size_t before_count, const double *after,
                                 size_t after_count);
struct fg_interval fg_paired_difference(const double *before, const double *after, size_t count);

void fg_sort_numbers(double *values, size_t count);

/* Reorders the values. 0 if there are none. */
double fg_median(double *values, size_t count);

#endif
