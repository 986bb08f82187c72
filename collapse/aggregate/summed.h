/* summed.h: the options for choosing samples, applied to input that has only their sums. */
#ifndef FG_AGGREGATE_SUMMED_H
#define FG_AGGREGATE_SUMMED_H

#include "collapse/options.h"
#include "profile/profile.h"

/* Fails, or leaves a hint, where an option asks for something that the input does not record.
 * Unless the input `marks_threads`, each first frame is taken for a thread. */
bool fg_choose_among_sums(struct fg_profile *profile, const struct fg_read_options *options,
                          bool marks_threads, struct fg_error *error);

#endif
