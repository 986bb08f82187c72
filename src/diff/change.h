/* change.h: what changed in a comparison, and whether it is real. docs/diff.md has the method. */
#ifndef FG_DIFF_CHANGE_H
#define FG_DIFF_CHANGE_H

#include "diff/evidence.h"

/* What changes were tested against. */
enum fg_test { FG_TEST_NONE, FG_TEST_SAMPLES, FG_TEST_RUNS };

struct fg_change {
    struct fg_change_options options;
    struct fg_tree tree;
    struct fg_functions functions;
    double scale;       /* the baseline is multiplied by this */
    double total_ratio; /* of a mean run after to a mean run before, unscaled */
    uint64_t weight;    /* of both sides of the whole */
    double events;      /* in its evidence */
    enum fg_test test;
    /* The range of the periods inferred from the runs' weights, or 0. Plain counts have 1. */
    uint64_t min_guessed_period, max_guessed_period;
    bool is_part;          /* the scale is that of a profile with more stacks */
    bool lacks_stacks;     /* it is a part, and has less weight than the whole */
    bool omits_preemption; /* from the evidence */
    struct fg_noise noise;
    size_t runs_before, runs_after;
    /* 1 for a significant rise, -1 for a fall, and otherwise 0. */
    int8_t *of_function[FG_EXTENT_COUNT], *of_stack[FG_EXTENT_COUNT];
};

/* The result borrows from the profile, which must not change while it is in use. */
void fg_change_analyze(struct fg_change *change, const struct fg_profile *comparison,
                       const struct fg_change_options *options);
/* Analyzes a filtered comparison with the scale and the noise that were found for the
 * whole. On its own, a function that slowed looks like a longer run. */
void fg_change_analyze_part(struct fg_change *change, const struct fg_profile *part,
                            const struct fg_change *whole);
void fg_change_free(struct fg_change *change);

/* The word that files use for the test. */
const char *fg_test_name(enum fg_test test);

#endif
