/* run.h: the runs that a comparison sums. */
#ifndef FG_PROFILE_RUN_H
#define FG_PROFILE_RUN_H

#include "profile/profile.h"

enum { FG_MAX_BLOCKS = 32 };

/* In these three, the counts of stack `id` go to `targets[id]`, or are dropped if that is
 * FG_NO_STACK. With NULL for `targets` they stay.
 *
 * A recording with a timeline is cut into blocks that have equally many samples. */
struct fg_run fg_run_of(const struct fg_profile *recording, const fg_stack_id *targets,
                        bool is_baseline);
struct fg_run fg_run_of_columns(const struct fg_column *weights, const struct fg_column *samples,
                                const fg_stack_id *targets, bool is_baseline);
struct fg_run fg_run_remap(const struct fg_run *run, const fg_stack_id *targets);

/* Makes each of a comparison's two sums a run, in place of any runs that it has. */
void fg_profile_runs_from_sums(struct fg_profile *comparison);

#endif
