/* summed.h: applies the sample selection options to input that is already aggregated. */
#ifndef FG_AGGREGATE_SUMMED_H
#define FG_AGGREGATE_SUMMED_H

#include "collapse/options.h"
#include "profile/profile.h"

/* Fails, or adds a hint, if an option needs data that the input lacks. Unless `marks_threads` is
 * set, the first frame of each stack is treated as a thread. */
bool fg_choose_among_sums(struct fg_profile *profile, const struct fg_read_options *options,
                          bool marks_threads, struct fg_error *error);

#endif
