/* builds.h: which build of each DSO a profile's offsets refer to.
 *
 * A DSO goes by its file name, as in the frame "gzip+0x4a10", so that it may be in different
 * folders. */
#ifndef FG_PROFILE_BUILDS_H
#define FG_PROFILE_BUILDS_H

#include "base/map.h"
#include "base/text.h"

/* A zeroed table is empty. */
struct fg_builds {
    struct fg_map ids; /* hashes of build ids, by hash of name; 0 if not one known build */
};

void fg_builds_free(struct fg_builds *builds);

/* `id` is empty if the DSO has no build id. */
void fg_builds_add(struct fg_builds *builds, struct fg_text path, struct fg_text id);

void fg_builds_copy(struct fg_builds *copy, const struct fg_builds *builds);

/* Keeps only the builds that `other` has too. */
void fg_builds_intersect(struct fg_builds *builds, const struct fg_builds *other);

/* Whether the DSO is one that fgraph symbolized the profile with. */
bool fg_builds_lists(const struct fg_builds *builds, struct fg_text path);

/* Whether all offsets in the DSO are known to refer to one build. */
bool fg_builds_has_one(const struct fg_builds *builds, struct fg_text path);

#endif
