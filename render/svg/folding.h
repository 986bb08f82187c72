/* folding.h: a profile in its language's view, for an SVG that also holds the native frames. */
#ifndef FG_FOLDING_H
#define FG_FOLDING_H

#include "profile/tree.h"

struct fg_folding {
    struct fg_profile profile; /* its frames include the original's, with the same ids */
    fg_frame_id *shown;        /* from fg_view_map */
    fg_frame_id hidden;        /* "[hidden]" if a stack has no frame left, or else FG_ROOT_FRAME */
};

/* Returns false, and leaves `folding` zeroed, if the view would change nothing. */
bool fg_folding_build(struct fg_folding *folding, const struct fg_profile *profile);

/* Adds the frames that only this view has to those of the original. */
void fg_folding_number(const struct fg_folding *folding, struct fg_numbering *used);

void fg_folding_free(struct fg_folding *folding);

#endif
