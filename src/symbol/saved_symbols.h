/* saved_symbols.h: the symbols of every sampled address, stored in the recording so that it needs
 * no other file. docs/data-format.md has the layout. */
#ifndef FG_SYMBOL_SAVED_SYMBOLS_H
#define FG_SYMBOL_SAVED_SYMBOLS_H

#include "base/buffer.h"
#include "base/map.h"
#include "base/names.h"
#include "symbol/symbols.h"

/* A zeroed table is empty. */
struct fg_saved_symbols {
    struct fg_names texts;    /* symbols' names and DSOs' keys */
    struct fg_buffer entries; /* as they are stored */
    uint64_t count;
    bool lacks_inlines;      /* they were saved in haste, while the recording ran */
    struct fg_map positions; /* from the hash of a key's id and an offset to its entry */
};

/* For writing a table. */
void fg_saved_symbols_add(struct fg_saved_symbols *saved, const char *dso_key, uint64_t offset,
                          const struct fg_symbols *symbols);
void fg_saved_symbols_encode(const struct fg_saved_symbols *saved, struct fg_buffer *bytes);

/* For reading one. Decoding adds to the table, and fails if the bytes are damaged. Version 1 has no
 * lines. */
bool fg_saved_symbols_decode(struct fg_saved_symbols *saved, struct fg_text bytes, bool has_lines);
bool fg_saved_symbols_find(const struct fg_saved_symbols *saved, const char *dso_key,
                           uint64_t offset, struct fg_symbols *symbols);

void fg_saved_symbols_free(struct fg_saved_symbols *saved);

#endif
