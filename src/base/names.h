/* names.h: every distinct text, stored once and numbered from 0. */
#ifndef FG_NAMES_H
#define FG_NAMES_H

#include "base/arena.h"
#include "base/index.h"
#include "base/vector.h"

typedef uint32_t fg_name_id;

/* A zeroed table is empty. */
struct fg_names {
    FG_VECTOR(struct fg_text) texts;
    struct fg_index index;
    struct fg_arena arena;
};

/* Returns the text's id, adding a copy if it is new. */
fg_name_id fg_names_intern(struct fg_names *names, struct fg_text text);

bool fg_names_find(const struct fg_names *names, struct fg_text text, fg_name_id *id);

/* The text never moves, and is followed by a NUL. */
static inline struct fg_text fg_names_text(const struct fg_names *names, fg_name_id id)
{
    return names->texts.items[id];
}

void fg_names_free(struct fg_names *names);

#endif
