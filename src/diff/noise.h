/* noise.h: testing changes for significance, using the sample counts of a comparison's runs. */
#ifndef FG_DIFF_NOISE_H
#define FG_DIFF_NOISE_H

#include "profile/profile.h"

struct fg_noise_run {
    double divisor; /* converts the items of its tested column to sample counts */
    double length;  /* relative to the other runs */
    bool is_baseline;
    bool has_samples; /* the run has sample counts, so the divisor is no guess */
};

/* With one run a side, the noise is that of sampling. With more, it is what the runs show. */
struct fg_noise {
    struct fg_noise_run *runs;
    size_t run_count;
    double length_variance; /* of the logarithm of the ratio of the two sides' lengths */
};

/* All that the test needs to know of one function or stack, however many runs there are. */
struct fg_noise_sums {
    double samples[2]; /* after and before */
    double squares[2]; /* of each run's samples, over its length */
};

/* Adds run `r`, which has `items[i]` of each item, to sums that start zeroed. */
void fg_noise_add_run(const struct fg_noise *noise, size_t r, const uint64_t *items, size_t count,
                      struct fg_noise_sums *sums);

/* Tests a family of items. Sets `directions[i]` to 1 for a significant rise, to -1 for a fall, and
 * otherwise to 0. */
void fg_noise_test(const struct fg_noise *noise, const struct fg_noise_sums *sums, size_t count,
                   double alpha, int8_t *directions);

#endif
