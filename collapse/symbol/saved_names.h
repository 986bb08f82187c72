/* saved_names.h: the names of the places that a recording hit, kept in the recording itself, so
 * that it needs no other file. docs/data-format.md has the layout. */
#ifndef FG_SAVED_NAMES_H
#define FG_SAVED_NAMES_H

#include "symbol/dso.h"

/* A zeroed table is empty. */
struct fg_saved_names {
    struct fg_names texts;    /* symbols, and the keys of dsos */
    struct fg_buffer entries; /* as they are stored */
    uint64_t count;
    struct fg_map offsets; /* by the hash of a key's id and a place: where its entry goes on */
};

void fg_saved_names_add(struct fg_saved_names *saved, const struct fg_dso *dso, uint64_t place,
                        const struct fg_symbols *location);
void fg_saved_names_encode(const struct fg_saved_names *saved, struct fg_buffer *bytes);

bool fg_saved_names_decode(struct fg_saved_names *saved, struct fg_text bytes);
bool fg_saved_names_find(const struct fg_saved_names *saved, const struct fg_dso *dso,
                         uint64_t place, struct fg_symbols *location);

void fg_saved_names_free(struct fg_saved_names *saved);

#endif
