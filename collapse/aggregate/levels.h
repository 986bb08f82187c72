/* levels.h: the live bytes over time, in bounded memory. */
#ifndef FG_AGGREGATE_LEVELS_H
#define FG_AGGREGATE_LEVELS_H

#include "profile/profile.h"

enum { FG_MAX_LEVELS = 4096 };

/* A zeroed one is at 0. Its intervals double in length whenever there would be too many. */
struct fg_levels {
    uint64_t bytes, peak;
    FG_VECTOR(uint64_t) maxima; /* of each interval */
    unsigned shift;             /* an interval is 2^shift nanoseconds */
};

/* `time` counts from the start. One that is earlier than the last counts as the same. */
void fg_levels_set(struct fg_levels *levels, uint64_t time, uint64_t bytes);

/* Fills in the profile's levels, for a recording that lasted `duration`. */
void fg_levels_export(const struct fg_levels *levels, uint64_t duration,
                      struct fg_profile *profile);

void fg_levels_free(struct fg_levels *levels);

#endif
