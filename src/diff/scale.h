/* scale.h: estimates the ratio of two runs' lengths from the functions that did not change. */
#ifndef FG_DIFF_SCALE_H
#define FG_DIFF_SCALE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A run's self weight in each function. */
struct fg_self_weights {
    uint64_t *weights;
    double period; /* the weight of one sample, or 0 if unknown */
};

struct fg_scale {
    double factor;    /* after / before, or 0 if the runs share no function */
    double variance;  /* of its logarithm, from sampling noise */
    bool is_doubtful; /* no second function agrees with it */
};

struct fg_scale fg_scale_estimate(struct fg_self_weights before, struct fg_self_weights after,
                                  size_t count);

#endif
