/* noise.h: testing changes for significance, using the sample counts of a comparison's runs. */
#ifndef FG_DIFF_NOISE_H
#define FG_DIFF_NOISE_H

#include "profile/profile.h"

struct fg_noise_run {
    struct fg_column column; /* borrowed */
    double divisor;          /* converts the column's items to sample counts */
    double length;           /* relative to the other runs */
    bool is_baseline;
    bool has_samples; /* the run has sample counts, so the divisor is no guess */
};

/* With one run a side, the noise is that of sampling. With more, it is what the runs show. */
struct fg_noise {
    struct fg_noise_run *runs;
    size_t run_count;
    double length_variance; /* of the logarithm of the ratio of the two sides' lengths */
};

/* Tests a family of items, of which run `r` has `items[r][i]` in its column's unit. Sets
 * `directions[i]` to 1 for a significant rise, to -1 for a fall, and otherwise to 0. */
void fg_noise_test(const struct fg_noise *noise, uint64_t *const *items, size_t count, double alpha,
                   int8_t *directions);

#endif
