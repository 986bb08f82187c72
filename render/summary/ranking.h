/* ranking.h: a profile's functions, in order of weight or of change. */
#ifndef FG_SUMMARY_RANKING_H
#define FG_SUMMARY_RANKING_H

#include "render/writer.h"

struct fg_ranked {
    const struct fg_function *function;
    /* In a comparison: each change as a share of the total before, and whether it is reported. */
    double shares[FG_EXTENT_COUNT];
    bool is_reported[FG_EXTENT_COUNT];
};

/* The heaviest first; or in a comparison, from the largest rise to the largest fall. */
struct fg_ranking {
    struct fg_ranked *items;
    size_t count;
    struct fg_functions functions; /* empty in a comparison, which uses those of the change */
};

void fg_ranking_build(struct fg_ranking *ranking, const struct fg_subject *subject,
                      enum fg_extent sort_by);
void fg_ranking_free(struct fg_ranking *ranking);

#endif
