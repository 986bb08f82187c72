/* near_names.h: the names to suggest for one that was not found. */
#ifndef FG_PROBES_NEAR_NAMES_H
#define FG_PROBES_NEAR_NAMES_H

#include "base/buffer.h"

enum { FG_MAX_NEAR_NAMES = 6 };

/* A zeroed one needs only `wanted`. */
struct fg_near_names {
    struct fg_text wanted;
    struct fg_near_name {
        char *name;
        size_t distance;
    } items[FG_MAX_NEAR_NAMES + 1]; /* the nearest first */
    size_t count;
};

void fg_near_names_consider(struct fg_near_names *near, struct fg_text name);

/* Appends "; did you mean A, B or C?", or nothing if no name was near. */
void fg_near_names_suggest(const struct fg_near_names *near, struct fg_buffer *message);

void fg_near_names_free(struct fg_near_names *near);

#endif
