/* inlines.h: inlined calls and source lines, from DWARF. */
#ifndef FG_SYMBOL_INLINES_H
#define FG_SYMBOL_INLINES_H

#include "symbol/dwarf_file.h"
#include "symbol/symbols.h"

struct fg_inlines;

/* The file must stay open. */
struct fg_inlines *fg_inlines_new(struct fg_dwarf_file *file);
void fg_inlines_free(struct fg_inlines *inlines);

/* Adds the inlined calls after the function, and names the function if it has no name yet. */
void fg_inlines_symbolize(struct fg_inlines *inlines, uint64_t address, bool with_lines,
                          struct fg_symbols *symbols);

/* As fg_binary_source_checksum. */
bool fg_inlines_checksum(struct fg_inlines *inlines, uint64_t address, const char *path,
                         uint8_t checksum[16]);

#endif
