/* call_thinning.h: bounding the number of timed calls. */
#ifndef FG_CALL_THINNING_H
#define FG_CALL_THINNING_H

#include "profile/profile.h"

/* Until `max_count` or fewer calls and timed samples are left, or only slow calls have them: pairs
 * fast calls that are alike, drops one of each pair, and lets the other stand for both. Timed
 * samples whose call is not listed yet are left alone. */
void fg_profile_thin_calls(struct fg_profile *profile, size_t max_count);

#endif
