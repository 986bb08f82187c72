/* pprof_types.h: the names of a profile's numbers in pprof, and its period.
 *
 * Servers file a profile by these names. Pyroscope takes "samples", and any name that contains
 * "cpu", for CPU time, and refuses a name with a "-". Parca multiplies "samples" by the period. */
#ifndef FG_EXPORT_PPROF_TYPES_H
#define FG_EXPORT_PPROF_TYPES_H

#include "profile/profile.h"

struct fg_pprof_types {
    char *counts; /* NULL if there is no column of sample counts */
    char *weights;
    const char *unit, *period_type; /* the unit is that of the weights and of the period */
    uint64_t period;
};

/* `count_name` may be NULL. It names the weights of a profile that does not say what they are. */
struct fg_pprof_types fg_pprof_types_of(const struct fg_profile *profile, const char *count_name);
void fg_pprof_types_free(struct fg_pprof_types *types);

#endif
