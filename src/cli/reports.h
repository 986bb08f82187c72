/* reports.h: the options of top's other tables, and what a text report cannot honour. */
#ifndef FG_CLI_REPORTS_H
#define FG_CLI_REPORTS_H

#include "cli/option.h"
#include "render/writer.h"

#define FG_NOT_LIVE "top reads a saved profile; to watch what runs now, use fgraph live "

extern const struct fg_option fg_top_options[];

/* These two refuse options that contradict each other or the format. A failure is a usage error. */
bool fg_check_top_options(const struct fg_settings *settings, struct fg_error *error);
bool fg_check_heat_options(const struct fg_settings *settings, const struct fg_writer *writer,
                           struct fg_error *error);

/* Fails, suggesting others, if the profile has no function of that name. */
bool fg_check_function(const struct fg_profile *profile, const char *name, struct fg_error *error);

/* Fails if the profile lacks what the table that was asked for needs. It may rewrite the profile in
 * the view that the format shows. */
bool fg_check_table(const struct fg_settings *settings, struct fg_profile *profile,
                    struct fg_error *error);

#endif
