/* sources.h: filling a profile's table of lines for the output that shows it. */
#ifndef FG_CLI_SOURCES_H
#define FG_CLI_SOURCES_H

#include "cli/settings.h"

/* Reads the text of one function's lines. */
void fg_load_function_source(const struct fg_settings *settings, struct fg_profile *profile);

/* Sums the lines for an SVG. With --source it reads their text too, and notes which files it read.
 */
void fg_prepare_svg_lines(const struct fg_settings *settings, struct fg_profile *profile);

#endif
