/* scopes.h: a function's name, cut into its packages, its types and its own name. */
#ifndef FG_PICTURE_SCOPES_H
#define FG_PICTURE_SCOPES_H

#include "base/buffer.h"

struct fg_scopes {
    struct fg_buffer text;    /* the name, with "<…>" and "(…)" for its lists of arguments */
    FG_VECTOR(size_t) starts; /* of each scope in `text` */
    size_t own;               /* the function's own scope. Those of its closures follow it */
};

/* Cuts at each "::", "." and "/" that is outside brackets. */
void fg_scopes_split(struct fg_scopes *scopes, struct fg_text name);
void fg_scopes_free(struct fg_scopes *scopes);

/* The name from one of its scopes on. */
struct fg_text fg_scopes_from(const struct fg_scopes *scopes, size_t first);

static inline bool fg_is_word_character(char c)
{
    return fg_is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

#endif
