/* calls.h: choosing and merging timed calls, together with their timed samples. */
#ifndef FG_CALLS_H
#define FG_CALLS_H

#include "profile/profile.h"

#define FG_NO_CALL SIZE_MAX

/* Sorts the calls by time. */
void fg_profile_sort_calls(struct fg_profile *profile);

/* The index of the call that began at `time`, or FG_NO_CALL. The calls must be sorted. */
size_t fg_profile_find_call(const struct fg_profile *profile, uint64_t time);

/* Keeps the calls that `keep` accepts, with their timed samples, and recomputes the weights.
 * `is_sampled` tells whether the call has any timed samples. */
void fg_profile_keep_calls(struct fg_profile *profile,
                           bool (*keep)(struct fg_call call, bool is_sampled, const void *context),
                           const void *context);

/* Drops the calls that have timed samples, all in stacks whose target is FG_NO_STACK. */
void fg_profile_drop_calls_of_stacks(struct fg_profile *profile, const fg_stack_id *targets);

/* Gives each call the replacement of its function, unless that is FG_ROOT_FRAME. */
void fg_profile_map_calls(struct fg_profile *profile, const fg_frame_id *replacements);

/* Adds the calls of `other`. Where both have a call at one time, that of `other` and its timed
 * samples move to the next free nanosecond. The samples are left for the caller to add. */
void fg_profile_add_calls(struct fg_profile *profile, struct fg_profile *other);

#endif
