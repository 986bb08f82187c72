/* functions.h: the entry points that a file has, under all their names. */
#ifndef FG_PROBES_FUNCTIONS_H
#define FG_PROBES_FUNCTIONS_H

#include "symbol/binary.h"

struct fg_entry_point {
    uint64_t address;
    struct fg_text symbol; /* without its version */
    struct fg_text base;   /* and without the suffix of a clone, such as ".isra.0" */
    bool is_ifunc, is_go;
};

/* The names lie in the binary and in these files. An address may be listed several times. */
struct fg_entry_points {
    struct fg_entry_point *items;
    size_t count, capacity;
    struct fg_elf_file debug, mini;
};

void fg_entry_points_list(struct fg_entry_points *entries, struct fg_binary *binary,
                          const char *path, int root);
void fg_entry_points_free(struct fg_entry_points *entries);

/* Whether the file's DWARF says that a function of this name was inlined. DWARF that would take
 * long to read is passed over. */
bool fg_function_was_inlined(struct fg_binary *binary, const char *path, int root,
                             struct fg_text name);

#endif
