/* types.h: which of a pprof sample's values to read, and what they count. */
#ifndef FG_PPROF_TYPES_H
#define FG_PPROF_TYPES_H

#include "collapse/format/pprof/message.h"
#include "profile/profile.h"

#define FG_PPROF_NO_VALUE SIZE_MAX

struct fg_pprof_values {
    size_t weight, samples; /* indexes of a sample's values; `samples` may be absent */
    uint64_t factor;        /* from the file's unit to the profile's */
    bool is_annotated;      /* fgraph wrote the file */
};

/* Chooses the sample type named `event`, or the file's default if that is NULL, and gives the
 * profile its unit and origin. */
bool fg_pprof_choose_values(const Pprof__Profile *message, const char *event,
                            struct fg_profile *profile, struct fg_pprof_values *values,
                            struct fg_error *error);

#endif
