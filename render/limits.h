/* limits.h: refusing an output that would be out of all proportion to its profile.
 *
 * A profile stores a frame once for all the stacks that pass through it. Whatever goes through each
 * stack from end to end takes quadratic time or space on a long chain of them. */
#ifndef FG_RENDER_LIMITS_H
#define FG_RENDER_LIMITS_H

#include "profile/profile.h"

/* For work on each frame of each stack. */
bool fg_check_listing(const struct fg_profile *profile, struct fg_error *error);

/* For folded text whose stacks would take that many bytes. */
bool fg_check_folded_size(const struct fg_profile *profile, double bytes, struct fg_error *error);

/* For work on each frame of each timed sample. */
bool fg_check_chart(const struct fg_profile *profile, struct fg_error *error);

/* For merging stacks from their leaves, or if `function` is not NULL, from its outermost calls. */
bool fg_check_reversal(const struct fg_profile *profile, const char *function,
                       struct fg_error *error);

#endif
