/* sides.h: reads the files before and after into one comparison. */
#ifndef FG_CLI_SIDES_H
#define FG_CLI_SIDES_H

#include "cli/settings.h"

/* Sets `before` to the number of baseline files, or to 0 for one file that has both sides. A
 * failure is a usage error. */
bool fg_count_before(const struct fg_settings *settings, size_t *before, struct fg_error *error);

/* The same for a command that compares only if it is given --vs, and else leaves `before` alone. */
bool fg_count_optional_before(const struct fg_settings *settings, size_t *before,
                              struct fg_error *error);

/* Fills an empty profile. Only fg_comparison_early_filter is applied. */
bool fg_read_comparison(const struct fg_settings *settings, size_t before,
                        struct fg_profile *comparison, struct fg_error *error);

#endif
