/* view.h: showing a profile in the terms of the program's language, without its interpreter.
 *
 * A view maps each frame to the frame that is shown for it, or to none. These are the only rules:
 * an SVG stores their result for the viewer. */
#ifndef FG_VIEW_H
#define FG_VIEW_H

#include "profile/profile.h"

/* Each view does what the one before it does, and more. */
enum fg_view {
    FG_VIEW_NATIVE,  /* every frame as it is */
    FG_VIEW_FOLDED,  /* no frames with FG_FRAME_INTERNAL */
    FG_VIEW_RENAMED, /* V8's names become "name (file.js)", and its built-ins are folded away too */
};

/* The first view, up to `wanted`, after which the rest have nothing to change in the profile. V8's
 * built-ins stay unless the profile names its JavaScript functions, since nothing would replace
 * them. */
enum fg_view fg_view_needed(const struct fg_profile *profile, enum fg_view wanted);

/* Returns the frame shown for each frame, or FG_ROOT_FRAME for none, for the caller to free.
 * Renamed frames are added to the table, and are shown as they are. */
fg_frame_id *fg_view_map(struct fg_frames *frames, enum fg_view view);

/* Adds FG_FOLDED_FACT, unless it is there. */
void fg_profile_mark_folded(struct fg_profile *profile);

/* Rewrites the stacks in the view that is needed, and marks the profile if they change. The self
 * weight of a frame that is folded away goes to the nearest caller that is shown. */
void fg_profile_apply_view(struct fg_profile *profile, enum fg_view wanted);

#endif
