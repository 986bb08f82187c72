/* verdict.h: how large the changes of an analyzed comparison are, and which to report. */
#ifndef FG_DIFF_VERDICT_H
#define FG_DIFF_VERDICT_H

#include "diff/change.h"

/* These give a change in weight after scaling, as a share of the total before. If a filter has left
 * nothing before, it is a share of the total after. */
double fg_change_share_of(const struct fg_change *change, const struct fg_profile *comparison,
                          uint64_t before, uint64_t after);
double fg_change_share(const struct fg_change *change, const struct fg_profile *comparison,
                       size_t function, enum fg_extent extent);

/* Whether a function's change, which is `share`, is significant. If no test was possible, any
 * change is reported. */
bool fg_change_is_reported(const struct fg_change *change, size_t function, enum fg_extent extent,
                           double share);

/* The change of the whole profile as such a share, or 0 if it is noise. */
double fg_change_of_whole(const struct fg_change *change, const struct fg_profile *comparison);

/* The same, but 0 if it fell. */
double fg_change_whole_rise(const struct fg_change *change, const struct fg_profile *comparison);

bool fg_change_is_on_both_sides(const struct fg_change *change, size_t function);

/* Whether the automatic scale is far from 1. It cannot tell a longer run from a slower program. */
bool fg_change_may_hide_uniform_change(const struct fg_change *change);

#endif
