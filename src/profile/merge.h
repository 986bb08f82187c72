/* merge.h: merging profiles, and adding runs to a comparison. */
#ifndef FG_MERGE_H
#define FG_MERGE_H

#include "profile/profile.h"

/* Adds the stacks of `from`, and their numbers in every column. Returns, for the caller to free,
 * the id in `profile` of each stack of `from`. */
fg_stack_id *fg_profile_add_stacks(struct fg_profile *profile, const struct fg_profile *from);

/* Adds all of `other`, which is freed. Fails if the two count different things. */
bool fg_profile_merge(struct fg_profile *profile, struct fg_profile *other, struct fg_error *error);

/* Adds `run`, which is freed, to one side of a comparison that started as an empty profile. Fails
 * if it counts something else than the runs before it. */
bool fg_profile_add_run(struct fg_profile *comparison, struct fg_profile *run, bool is_baseline,
                        struct fg_error *error);

#endif
