/* shades.h: each stack's place on the colour ramp of a comparison. A change that may be noise gets
 * the middle shade. render/viewer/model/comparison.js has the same rules. */
#ifndef FG_PICTURE_SHADES_H
#define FG_PICTURE_SHADES_H

#include "diff/change.h"

struct fg_shades {
    uint8_t *real[FG_EXTENT_COUNT];
};

void fg_shades_build(struct fg_shades *shades, const struct fg_profile *comparison,
                     const struct fg_change *change);

/* Shades the result of fg_profile_reverse. Each of its boxes holds whole stacks, and is judged by
 * their sum. */
void fg_shades_reverse(struct fg_shades *shades, const struct fg_profile *reversed,
                       const struct fg_change *change);

void fg_shades_free(struct fg_shades *shades);

#endif
