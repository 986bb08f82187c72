/* lines.h: which source lines of a function changed. */
#ifndef FG_DIFF_LINES_H
#define FG_DIFF_LINES_H

#include "diff/change.h"

/* Fills the table of lines with those of the function, whose name is as fg_stable_name gives it.
 * The comparison's frames have positions, and `whole` is its analysis without them.
 *
 * Between two builds the function may have moved within its file, so the lines before are shifted
 * to where they best match those after. A hint says by how much. */
void fg_compare_lines(struct fg_profile *comparison, const struct fg_change *whole,
                      const char *function);

/* Returns the index of the first run that has weight in the function but none of its lines, or the
 * count of runs. Its lines would all seem to have changed. */
size_t fg_find_run_without_lines(const struct fg_profile *comparison, const char *function);

#endif
