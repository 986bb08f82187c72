/* go_table.h: a Go program's functions, frame sizes, lines and inlined calls, from .gopclntab. */
#ifndef FG_SYMBOL_GO_TABLE_H
#define FG_SYMBOL_GO_TABLE_H

#include "symbol/elf_file.h"
#include "symbol/symbols.h"

struct fg_go_table;

/* Returns NULL if the file has no such table. The file must stay open. */
struct fg_go_table *fg_go_table_new(const struct fg_elf_file *file);
void fg_go_table_free(struct fg_go_table *table);

struct fg_go_function {
    uint64_t start, end;
    struct fg_text name;
    bool is_top_frame; /* Go's own tracebacks end here */
    bool
        switches_stack; /* it writes the stack pointer in a way that its frame size does not show */

    /* The rest is the table's own. */
    uint32_t frame_sizes, files, lines, inline_indexes; /* offsets of value tables, or 0 */
    uint32_t unit, inline_tree;
};

/* The table may be NULL. Finding a name takes a pass over all functions. */
bool fg_go_function_at(const struct fg_go_table *table, uint64_t address,
                       struct fg_go_function *function);
bool fg_go_function_named(const struct fg_go_table *table, struct fg_text name,
                          struct fg_go_function *function);

/* How far the stack pointer is below its value at the function's entry, or -1 if that is unknown.
 */
int32_t fg_go_frame_size(const struct fg_go_table *table, const struct fg_go_function *function,
                         uint64_t address);

/* Fills in `symbols`, which must have been reset. Returns false if the address is not in Go code.
 */
bool fg_go_symbolize(struct fg_go_table *table, uint64_t address, enum fg_detail detail,
                     struct fg_symbols *symbols);

#endif
