/* source_text.h: reading the text of sampled lines from their source files. */
#ifndef FG_SYMBOL_SOURCE_TEXT_H
#define FG_SYMBOL_SOURCE_TEXT_H

#include "profile/profile.h"

struct fg_source_request {
    /* With a name, it reads that function and what was inlined into it. Without, it reads every
     * function, but nothing before its first sampled line or after its last. */
    const char *function;
    const char *const *paths; /* each "OLD=NEW", or a directory to search */
    size_t path_count;
};

/* Adds the texts to the profile's table of lines, and sets the state of each file that it tries.
 * It appends the paths that it reads to `read`, which the caller frees. */
void fg_read_sources(struct fg_profile *profile, struct fg_source_request request,
                     struct fg_names *read);

/* What is wrong with a file in that state, to follow its name; or NULL. */
const char *fg_source_problem(enum fg_source_state state);

#endif
