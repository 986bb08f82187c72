/* ranking.h: a profile's functions, in order of weight or of change. */
#ifndef FG_SUMMARY_RANKING_H
#define FG_SUMMARY_RANKING_H

#include "render/summary/owned.h"
#include "render/writer.h"

struct fg_ranked {
    const struct fg_function *function;
    const struct fg_owned *owned; /* if there are waits or allocations, outside a comparison */
    uint64_t self;                /* by which it is ranked */
    /* In a comparison: each change as a share of the total before, and whether it is reported. */
    double shares[FG_EXTENT_COUNT];
    bool is_reported[FG_EXTENT_COUNT];
};

/* The heaviest first; or in a comparison, from the largest rise to the largest fall. */
struct fg_ranking {
    struct fg_ranked *items;
    size_t count;
    struct fg_functions functions; /* empty in a comparison, which uses those of the change */
    struct fg_owned *owned;
};

void fg_ranking_build(struct fg_ranking *ranking, const struct fg_subject *subject,
                      enum fg_extent sort_by);
/* The same, for a caller that has a tree of the profile. Its siblings may be in any order. */
void fg_ranking_build_from(struct fg_ranking *ranking, const struct fg_subject *subject,
                           const struct fg_tree *tree, enum fg_extent sort_by);
void fg_ranking_sort(struct fg_ranking *ranking, enum fg_extent sort_by);
/* Ranks again, with waits and allocations as self weight of their owners. By self weight, it also
 * drops the system code that is left with none. */
void fg_ranking_prefer_owners(struct fg_ranking *ranking, enum fg_extent sort_by);
void fg_ranking_free(struct fg_ranking *ranking);

#endif
