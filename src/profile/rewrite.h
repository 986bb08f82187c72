/* rewrite.h: changing the stacks of a profile, and updating its columns and timeline to match. */
#ifndef FG_REWRITE_H
#define FG_REWRITE_H

#include "profile/profile.h"

/* Fills the empty columns, runs and timeline of `to` from those of `from`, with `targets` as below.
 */
void fg_profile_remap_counts(struct fg_profile *to, const struct fg_profile *from,
                             const fg_stack_id *targets);

/* Replaces the profile's stacks, and takes ownership of `stacks`. The counts of stack `id` move to
 * `targets[id]`, or are dropped if that is FG_NO_STACK. A call is dropped with the last of its
 * timed samples. */
void fg_profile_replace_stacks(struct fg_profile *profile, struct fg_stacks *stacks,
                               const fg_stack_id *targets);

/* The same for stacks from which frames were left out. A stack with no frame left, whose target is
 * the root, becomes "[hidden]" and keeps its weight, so that shares stay true. */
void fg_profile_trim_stacks(struct fg_profile *profile, struct fg_stacks *stacks,
                            fg_stack_id *targets);

/* Returns the frame "[hidden]". */
fg_frame_id fg_frames_add_hidden(struct fg_frames *frames);

/* Replaces each frame by the result of `replace`, or leaves it out if that is FG_ROOT_FRAME. Stacks
 * that become equal are merged. */
void fg_profile_map_frames(struct fg_profile *profile,
                           fg_frame_id (*replace)(struct fg_frames *, fg_frame_id, void *context),
                           void *context);

/* Adds a root frame of kind FG_KIND_THREAD to every stack. */
void fg_profile_add_root(struct fg_profile *profile, struct fg_text name);

/* Frames keep their ids in the copy. From the origin, only the event, `waits` and `judged` are
 * copied. */
void fg_profile_copy(struct fg_profile *copy, const struct fg_profile *profile);

/* Makes such a copy with all of the frames, but no stacks and nothing counted. */
void fg_profile_copy_frames(struct fg_profile *copy, const struct fg_profile *profile);

/* Completes that copy. Unless `replacements` is NULL, it maps the frames as above. */
void fg_profile_copy_stacks(struct fg_profile *copy, const struct fg_profile *profile,
                            const fg_frame_id *replacements);

/* Makes such a copy, without calls or levels, in which every stack has its leaf first. */
void fg_profile_reverse(struct fg_profile *reversed, const struct fg_profile *profile);

#endif
