/* go_module.h: finding the tables that every Go program keeps for its own tracebacks.
 *
 * They survive stripping. This reads those of Go 1.18 and later, for 64-bit machines. */
#ifndef FG_SYMBOL_GO_MODULE_H
#define FG_SYMBOL_GO_MODULE_H

#include "symbol/elf_file.h"

/* The parts of .gopclntab, in the order in which the runtime's moduledata lists them. */
enum fg_go_part {
    FG_GO_NAMES,
    FG_GO_UNITS, /* for each compilation unit, the offsets of its file names */
    FG_GO_FILES,
    FG_GO_VALUES,    /* tables from a program counter to a value */
    FG_GO_FUNCTIONS, /* an index by address, and then a record for each */
    FG_GO_PART_COUNT,
};

enum { FG_GO_DATA_CANDIDATES = 12 };

struct fg_go_module {
    struct fg_buffer parts[FG_GO_PART_COUNT];
    uint64_t function_count, text_start;
    unsigned instruction_unit; /* in bytes */
    bool has_start_lines;      /* Go 1.20 added a field to two of the records */
    /* One of these is the address of the functions' data, which holds the inlined calls. Which one
     * changes from release to release. */
    uint64_t data_candidates[FG_GO_DATA_CANDIDATES];
};

/* Whether Go's linker made the file, even if its tables cannot be read. */
bool fg_go_module_is_marked(const struct fg_elf_file *file);

/* Returns false if the file is not such a program. The module must be freed either way. */
bool fg_go_module_load(struct fg_go_module *module, const struct fg_elf_file *file);
void fg_go_module_free(struct fg_go_module *module);

#endif
