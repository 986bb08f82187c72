/* inlines.h: inlined calls and source lines, from DWARF. */
#ifndef FG_SYMBOL_INLINES_H
#define FG_SYMBOL_INLINES_H

#include "symbol/dwarf_file.h"
#include "symbol/location.h"

struct fg_inlines;

/* The file must stay open. */
struct fg_inlines *fg_inlines_new(struct fg_dwarf_file *file);
void fg_inlines_free(struct fg_inlines *inlines);

/* Adds to a location that has its function, which gets a name here if it has none. */
void fg_inlines_describe(struct fg_inlines *inlines, uint64_t address, bool with_lines,
                         struct fg_symbols *location);

#endif
