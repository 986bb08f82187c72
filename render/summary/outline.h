/* outline.h: a call tree, pruned to its heaviest frames. */
#ifndef FG_SUMMARY_OUTLINE_H
#define FG_SUMMARY_OUTLINE_H

#include "profile/profile.h"

struct fg_pruning {
    size_t max_frames;
    double min_share; /* of the top's total; a lighter frame is pruned */
    /* If the frames do not all fit, each long chain is cut to this many of its first and last
     * frames, unless `chain_tail` is 0. A chain is a path that keeps nearly all of its weight. */
    size_t chain_head, chain_tail;
    bool keeps_owners; /* the functions that own waits or allocations are never cut from a chain */
};

struct fg_outline_row {
    fg_frame_id frame;
    uint32_t depth;   /* in rows: the top's is 0 */
    uint32_t skipped; /* the frames of a chain between the row's parent and it */
    uint64_t total, self;
    uint64_t pruned;            /* `total`, less `self` and the totals of the row's children */
    bool has_siblings, is_last; /* among the children of its parent */
};

/* In preorder, with the heaviest sibling first. free(items) releases it. */
struct fg_outline {
    struct fg_outline_row *items;
    size_t count, capacity;
    size_t frame_count; /* under the top, before pruning */
};

/* The first row is `top`, and does not count against `max_frames`. It is the root, or its only
 * child. */
void fg_outline_build(struct fg_outline *outline, const struct fg_profile *profile, fg_stack_id top,
                      struct fg_pruning pruning);

#endif
