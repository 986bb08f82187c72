/* timeline.h: adding, sorting and downsampling a profile's timed samples. */
#ifndef FG_TIMELINE_H
#define FG_TIMELINE_H

#include "profile/counts.h"

/* The most that the viewer handles well. */
enum { FG_MAX_TIMED_SAMPLES = 1000 * 1000 };

void fg_timeline_add(struct fg_profile *profile, uint64_t time, fg_stack_id stack, uint64_t weight);
/* A stable sort by time. */
void fg_profile_sort_timeline(struct fg_profile *profile);
/* Returns a copy in that order, for the caller to free, or NULL if the timeline is sorted. */
struct fg_timed_sample *fg_timeline_sorted(const struct fg_profile *profile);

/* Sums the timed samples by stack and time bucket, with longer buckets until `max_count` or fewer
 * are left. Timed calls keep their times, and are thinned by fg_profile_thin_calls instead. */
void fg_profile_thin_timeline(struct fg_profile *profile, size_t max_count);

/* The length class of a wait, or 0 for any other sample. Only those of one class are summed. */
uint32_t fg_timed_sample_class(const struct fg_profile *profile, struct fg_timed_sample sample);

/* The next longer bucket, or 0 if that would leave too few buckets or there are timed calls. */
uint64_t fg_profile_next_bucket(const struct fg_profile *profile, uint64_t bucket);

#endif
