/* shades.h: each stack's place on the colour ramp of a comparison. */
#ifndef FG_SHADES_H
#define FG_SHADES_H

#include "profile/change.h"

struct fg_shades {
    uint8_t *real[FG_EXTENT_COUNT];  /* what may be noise has the middle */
    uint8_t *noisy[FG_EXTENT_COUNT]; /* as measured */
};

void fg_shades_build(struct fg_shades *shades, const struct fg_profile *comparison,
                     const struct fg_change *change);
void fg_shades_free(struct fg_shades *shades);

#endif
