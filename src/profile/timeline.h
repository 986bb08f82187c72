/* timeline.h: the samples of a profile: adding them, ordering them and keeping them few. */
#ifndef FG_TIMELINE_H
#define FG_TIMELINE_H

#include "profile/profile.h"

/* As many as a browser can take. */
enum { FG_MAX_TIMED_SAMPLES = 1000 * 1000 };

void fg_timeline_add(struct fg_profile *profile, uint64_t time, fg_stack_id stack, uint64_t weight);
/* Makes the weights and the sample counts the sums of the timeline. */
void fg_profile_recount(struct fg_profile *profile);
/* A stable sort by time. */
void fg_profile_sort_timeline(struct fg_profile *profile);
/* Returns a copy in that order, for the caller to free, or NULL if the timeline is sorted. */
struct fg_timed_sample *fg_timeline_sorted(const struct fg_profile *profile);

/* Sums each stack's samples in each bucket of time, with longer buckets until `most` are left. */
void fg_profile_thin_timeline(struct fg_profile *profile, size_t most);

/* Waits are summed only with those of their class, which are of like length. */
uint32_t fg_timed_sample_class(const struct fg_profile *profile, struct fg_timed_sample sample);

/* The next longer bucket, or 0 if that would leave too few to be of use. */
uint64_t fg_profile_next_bucket(const struct fg_profile *profile, uint64_t bucket);

#endif
