/* counts.h: deriving a profile's columns from its timeline. */
#ifndef FG_COUNTS_H
#define FG_COUNTS_H

#include "profile/profile.h"

/* How many of the samples that a timed sample stands for were not observed. A bucket's sum gets the
 * share of its stack. */
uint64_t fg_timed_sample_unobserved(const struct fg_profile *profile,
                                    struct fg_timed_sample sample);

/* Recomputes the weights and the sample counts from the timeline. */
void fg_profile_recount(struct fg_profile *profile);

#endif
