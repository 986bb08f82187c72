/* listing.h: a profile in the shape that pprof and speedscope use: a table of frames, and each
 * counted stack as a list of their numbers, from 1. The order of both depends on names alone. */
#ifndef FG_EXPORT_LISTING_H
#define FG_EXPORT_LISTING_H

#include "profile/tree.h"

struct fg_listing {
    const struct fg_profile *profile;
    struct fg_tree tree;
    struct fg_numbering used;
    size_t next_node;
    FG_VECTOR(uint32_t) path; /* of the current stack, root first */
};

/* Fails for a comparison, which `format` cannot hold, and beyond the limit on frames in all. */
bool fg_listing_build(struct fg_listing *listing, const struct fg_profile *profile,
                      const char *format, struct fg_error *error);
void fg_listing_free(struct fg_listing *listing);

/* Yields each counted stack. After the last it starts again. */
bool fg_listing_next(struct fg_listing *listing, fg_stack_id *stack);

/* The unit of time or size that the weights are in, as both formats spell it, or NULL. */
const char *fg_listing_unit(const struct fg_profile *profile);

#endif
