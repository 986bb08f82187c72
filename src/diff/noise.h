/* noise.h: the test of significance. docs/diff.md has the method.
 *
 * A verdict depends only on the item's own numbers and on the model of the whole comparison, so the
 * same stacks get the same verdict however they are filtered or merged.
 * render/viewer/model/noise.js is the same test, and tests/data/noise-vectors.txt holds both to the
 * same results. */
#ifndef FG_DIFF_NOISE_H
#define FG_DIFF_NOISE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct fg_noise_run {
    double period; /* the weight of one sample; 1 where the model `has_sizes` */
    double length; /* what an unchanged item's count is proportional to */
    uint32_t blocks;
    bool is_baseline;
};

/* The noise of one comparison. Each variance is that of a logarithm. */
struct fg_noise {
    struct fg_noise_run *runs;
    size_t run_count;
    bool is_paired; /* the nth runs of the two sides met the same conditions */
    bool has_sizes; /* an event is a wait or an allocation, and its weight is its size */
    double alpha;
    double whole; /* the weight of all runs, as tallies count it */
    double drift; /* the variance of a typical function from run to run, beyond sampling */
    double burst; /* so many events may have one chance cause, such as an interrupt */
    double length_variance, length_freedom; /* of the ratio of the two sides' lengths */
};

/* What a function or a stack has in one part of the comparison. A tally is an array of these: the
 * blocks of both runs if there is one run a side, and otherwise the runs. */
struct fg_count {
    double events, weight; /* without sizes, both are the effective number of samples */
};

static inline bool fg_noise_has_replicates(const struct fg_noise *noise)
{
    return noise->run_count > 2;
}

/* With replicates: the degrees of freedom of the variation between them. */
static inline double fg_noise_run_freedom(const struct fg_noise *noise)
{
    return noise->is_paired ? (double)noise->run_count / 2 - 1 : (double)noise->run_count - 2;
}

size_t fg_noise_part_count(const struct fg_noise *noise);

/* How far an item moved from before to after, and how uncertain that is. */
struct fg_shift {
    double log_ratio, variance;
    double imprecision; /* the variance squared, over its degrees of freedom */
};

/* Leaves out the model's drift, which is learnt from these. Returns false if there is too little
 * of the item to tell. */
bool fg_noise_measure(const struct fg_noise *noise, const struct fg_count *tally,
                      struct fg_shift *shift);

/* With replicates: the variance of an item's events between them, over that of sampling alone. */
double fg_noise_dispersion(const struct fg_noise *noise, const struct fg_count *tally,
                           double *freedom);

/* Returns 1 for a significant rise, -1 for a fall, and otherwise 0. `p_value` may be NULL. */
int8_t fg_noise_test(const struct fg_noise *noise, const struct fg_count *tally, double *p_value);

/* The share of the function by which reports measure their sensitivity. */
#define FG_TYPICAL_SHARE 0.1

/* The smallest rise of a typical function with this share of the samples that would be found 19
 * times in 20, as a share of that function. With sizes it is a rise in those. All runs together
 * have `events`. */
double fg_noise_detectable_rise(const struct fg_noise *noise, double events, double share);

#endif
