/* line_sums.h: from frames that have positions to a profile's table of lines. */
#ifndef FG_PROFILE_LINE_SUMS_H
#define FG_PROFILE_LINE_SUMS_H

#include "profile/functions.h"

/* Adds the positions' weights to the lines, and to the instructions that are listed. It then takes
 * the positions out of the frames, and merges the stacks that differed only by them. */
void fg_profile_sum_lines(struct fg_profile *profile, unsigned jobs);

/* Empties a table that was summed before a filter changed the weights. */
void fg_profile_drop_stale_lines(struct fg_profile *profile);

/* Takes the positions out, and sums nothing. */
void fg_profile_drop_positions(struct fg_profile *profile);

/* Adds the stacks to `merged` as they would be without positions. Returns the id that each has
 * there, for the caller to free. */
fg_stack_id *fg_profile_merge_positions(struct fg_profile *profile, struct fg_stacks *merged);

/* Treats each of `count` groups of stacks as a function: fills in `count`, `of_self` and
 * `of_total`. `of_stack` has the group of each stack's last frame, or FG_NO_FUNCTION. As in the
 * table of functions, waits and allocations are self weight of their owners. */
void fg_group_stacks(struct fg_functions *groups, const struct fg_profile *profile,
                     const struct fg_tree *tree, const uint32_t *of_stack, size_t count);

/* Returns the weights of each of those groups in a column, for the caller to free. */
struct fg_line_weights *fg_group_weights(const struct fg_functions *groups,
                                         const struct fg_profile *profile,
                                         enum fg_column_id column);

#endif
