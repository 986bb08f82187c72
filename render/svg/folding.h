/* folding.h: a profile in its language's view, for an SVG that also holds the native frames. */
#ifndef FG_FOLDING_H
#define FG_FOLDING_H

#include "profile/tree.h"

struct fg_folding {
    struct fg_profile profile; /* its frames include the original's, with the same ids */
    struct fg_tree tree;
    fg_frame_id *shown; /* from fg_view_map */
};

/* Returns false, and leaves `folding` zeroed, if the view would change nothing. */
bool fg_folding_build(struct fg_folding *folding, const struct fg_profile *profile);
void fg_folding_free(struct fg_folding *folding);

#endif
