/* change_options.h: how a comparison is scaled and tested. */
#ifndef FG_CHANGE_OPTIONS_H
#define FG_CHANGE_OPTIONS_H

#include <stdbool.h>

enum fg_scaling { FG_SCALE_AUTO, FG_SCALE_TOTAL, FG_SCALE_NONE, FG_SCALE_GIVEN };

struct fg_change_options {
    enum fg_scaling scaling;
    double scale; /* if it is given */
    double alpha;
    double period; /* the weight of a sample where the input has no counts, or 0 to recover it */
    bool untested; /* the weights are known not to stand for samples */
};

/* The word that files use for a scaling. */
static inline const char *fg_scaling_name(enum fg_scaling scaling)
{
    return (const char *[]){"auto", "total", "none", "given"}[scaling];
}

#endif
