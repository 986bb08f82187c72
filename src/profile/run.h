/* run.h: converting one run of a comparison to and from columns. */
#ifndef FG_PROFILE_RUN_H
#define FG_PROFILE_RUN_H

#include "profile/profile.h"

/* These take memory for every stack of the comparison, so only a few runs are unpacked at a time.
 */
struct fg_run_columns {
    struct fg_column weights, samples;
};

struct fg_run fg_run_pack(struct fg_run_columns columns, bool is_baseline);

/* The counts of stack `id` go to `targets[id]`, or are dropped if that is FG_NO_STACK. With NULL
 * for `targets` they stay. */
struct fg_run_columns fg_run_unpack(const struct fg_run *run, const fg_stack_id *targets);

void fg_run_columns_free(struct fg_run_columns *columns);

#endif
