/* folds.h: the runs of frames that the picture draws as one row.
 *
 * A frame only leads on if one child has at least 99.8% of its weight, on each side of a
 * comparison. Three or more such frames in a row are folded. The viewer has the same rule. */
#ifndef FG_PICTURE_FOLDS_H
#define FG_PICTURE_FOLDS_H

#include "render/picture/shades.h"
#include "render/writer.h"

/* Returns, for the caller to free, how many frames the box of each stack stands for. That is the
 * length of a run for its last frame, 0 for its other frames and all that branches off them, and 1
 * elsewhere. Returns NULL if the options ask for every frame. `unreversed` is the subject's profile
 * before any --reverse. `shades` is NULL unless it is a comparison. */
uint32_t *fg_folds_find(const struct fg_subject *subject, const struct fg_profile *unreversed,
                        const struct fg_shades *shades);

#endif
