/* annotations.h: profile metadata that pprof and speedscope have no field for, as short strings.
 * fgraph stores them in the files that it writes, so that those read back unchanged. */
#ifndef FG_ANNOTATIONS_H
#define FG_ANNOTATIONS_H

#include "profile/profile.h"

/* Starts a comment that holds an annotation. pprof does not show comments that start with '#'. */
#define FG_PPROF_ANNOTATION "#fgraph "

/* Adds the profile's unit, origin and warnings to an empty table, each as "key=value". Their order
 * does not depend on the order in which the profile was merged. */
void fg_annotations_list(const struct fg_profile *profile, struct fg_names *annotations);

/* Applies one of those. An unknown key is ignored, since a later fgraph may have more. */
void fg_annotation_apply(struct fg_profile *profile, struct fg_text annotation);

/* Appends the frame's kind and flags, as "<kernel marked>", or nothing for a plain frame. */
void fg_traits_spell(struct fg_frame frame, struct fg_buffer *traits);

/* Adds the frame that has those traits. */
fg_frame_id fg_frames_add_with_traits(struct fg_frames *frames, struct fg_text name,
                                      struct fg_text module, struct fg_text traits);

#endif
