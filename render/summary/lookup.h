/* lookup.h: finding functions by the name that a table shows, and telling their frames apart. */
#ifndef FG_SUMMARY_LOOKUP_H
#define FG_SUMMARY_LOOKUP_H

#include "profile/functions.h"

/* The heaviest first. free(items) releases it. */
struct fg_matches {
    struct fg_function *items;
    size_t count, capacity;
};

/* Whether it has weight, and that name as it is or as it is shown. */
bool fg_function_is_named(const struct fg_function *function, const char *name);

/* Finds the functions of that name that have weight: one for each module. */
void fg_lookup_functions(struct fg_matches *matches, const struct fg_functions *functions,
                         const char *name);

/* What sets the frame apart from a plain call of a function, in a word such as "inlined" or
 * "thread", or NULL. */
const char *fg_frame_trait(struct fg_frame frame);

#endif
