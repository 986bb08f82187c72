/* statistics.h: the tests behind a comparison. Each p-value is two-sided. */
#ifndef FG_DIFF_STATISTICS_H
#define FG_DIFF_STATISTICS_H

#include <stddef.h>

/* The exact test that `hits` of `hits + misses` trials fit a chance of `chance` each. The counts
 * need not be whole. */
double fg_binomial_p(double hits, double misses, double chance);

double fg_student_p(double t, double degrees_of_freedom);

/* Returns the largest p-value that counts as a discovery if at most the share `alpha` of those may
 * be false (Benjamini and Hochberg), or -1 if none does. */
double fg_discovery_threshold(const double *p_values, size_t count, double alpha);

/* Reorders the values. 0 if there are none. */
double fg_median(double *values, size_t count);

#endif
