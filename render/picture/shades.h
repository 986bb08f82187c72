/* shades.h: each stack's place on the colour ramp of a comparison. */
#ifndef FG_PICTURE_SHADES_H
#define FG_PICTURE_SHADES_H

#include "diff/change.h"

struct fg_shades {
    uint8_t *real[FG_EXTENT_COUNT];  /* changes that may be noise get the middle shade */
    uint8_t *noisy[FG_EXTENT_COUNT]; /* as measured */
};

void fg_shades_build(struct fg_shades *shades, const struct fg_profile *comparison,
                     const struct fg_change *change);

/* Shades the result of fg_profile_reverse. A reversed stack merges the original stacks that share
 * its leaf frames, and takes the weighted mean of their self shades, as in the viewer. It has no
 * `noisy` shades. */
void fg_shades_reverse(struct fg_shades *merged, const struct fg_profile *reversed,
                       const struct fg_shades *shades, const struct fg_profile *comparison,
                       const fg_stack_id *targets);

void fg_shades_free(struct fg_shades *shades);

#endif
