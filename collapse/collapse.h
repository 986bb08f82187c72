/* collapse.h: from a file of any format to a profile. */
#ifndef FG_COLLAPSE_H
#define FG_COLLAPSE_H

#include "collapse/options.h"
#include "profile/profile.h"

/* Reads the file, or standard input for "-", into an empty profile. An input without stacks is an
 * error, but one whose stacks the options all reject is not. The message does not name the file.
 * It fails if the input lies outside a window of times of day, and fg_window_misses then says so
 * of the profile's origin. */
bool fg_collapse_file(const char *path, const struct fg_read_options *options,
                      struct fg_profile *profile, struct fg_error *error);

/* The name of each input format in turn, then NULL. */
const char *fg_input_format_name(size_t index);

#endif
