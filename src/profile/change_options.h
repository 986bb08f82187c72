/* change_options.h: how a comparison is scaled and tested. */
#ifndef FG_CHANGE_OPTIONS_H
#define FG_CHANGE_OPTIONS_H

#include <stdbool.h>

enum fg_scaling { FG_SCALE_AUTO, FG_SCALE_TOTAL, FG_SCALE_NONE, FG_SCALE_GIVEN };

/* Whether the nth runs of the two sides belong together. */
enum fg_pairing { FG_UNPAIRED, FG_PAIRED_IN_TURN, FG_PAIRED_TOGETHER, FG_PAIRING_COUNT };

#define FG_DEFAULT_ALPHA 0.05

struct fg_change_options {
    enum fg_scaling scaling;
    double scale; /* if it is given */
    double alpha;
    double period; /* the weight of a sample where the input has no counts, or 0 to recover it */
    double drift;  /* of the whole that a saved comparison is part of, or 0 to learn it */
    enum fg_pairing pairing;
    bool untested; /* the weights are known not to stand for samples */
    /* The sides are two stretches of one recording. Preemption may then be the very stall that is
     * looked for, and so may a burst. */
    bool is_one_recording;
};

/* The words that files use for these. */
static inline const char *fg_scaling_name(enum fg_scaling scaling)
{
    return (const char *[]){"auto", "total", "none", "given"}[scaling];
}

static inline const char *fg_pairing_name(enum fg_pairing pairing)
{
    return (const char *[]){"none", "in-turn", "together"}[pairing];
}

#endif
