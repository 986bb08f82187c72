/* model.h: a profile, prepared once so that any excerpt of it takes only a few linear passes. */
#ifndef FG_TUI_MODEL_H
#define FG_TUI_MODEL_H

#include "profile/view.h"

struct fg_model {
    struct fg_profile profile;      /* in preorder, with its calls and its timeline sorted */
    fg_frame_id *folded;            /* as from fg_view_map, or NULL if there is nothing to fold */
    fg_frame_id hidden;             /* stands for a stack of which no frame is left */
    FG_VECTOR(fg_stack_id) counted; /* the stacks that have any number, which most do not */
    uint32_t *ranks;                /* of the frames */
    bool has_threads;
    uint64_t start, end; /* of the recording, on its timeline; equal if it has no times */
};

/* Takes the profile, and leaves it zeroed. */
void fg_model_init(struct fg_model *model, struct fg_profile *profile);
void fg_model_free(struct fg_model *model);

/* How long a timed sample lasts on the time strip: a wait's length, or else 0. A sum of waits has
 * no one length, and a wait within a call has the call's time, so those count as samples do. */
uint64_t fg_sample_span(const struct fg_profile *profile, struct fg_timed_sample sample);

/* Its height in a latency map: the length of its call or its wait, or else a negative number. */
double fg_sample_latency(const struct fg_profile *profile, struct fg_timed_sample sample);

/* Renumbers the stacks so that each is directly followed by its descendants, and drops those that
 * lead to nothing counted. No stack can be added afterwards. */
void fg_profile_to_preorder(struct fg_profile *profile);

#endif
