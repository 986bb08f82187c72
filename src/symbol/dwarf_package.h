/* dwarf_package.h: the split units in a .dwp, of DWARF 5 or GNU's version 2 for DWARF 4.
 *
 * libdw before 0.191 cannot read a package. So each unit that is needed is copied into a small file
 * of its own, with the parts of the program's DWARF that it refers to. */
#ifndef FG_SYMBOL_DWARF_PACKAGE_H
#define FG_SYMBOL_DWARF_PACKAGE_H

#include "symbol/elf_file.h"

#include <elfutils/libdw.h>

/* A unit's root, and what to add to the addresses of its entries. */
struct fg_dwarf_unit {
    Dwarf_Die die;
    uint64_t base;
};

struct fg_dwarf_package;

/* Takes over the descriptor, which may be -1. Returns NULL if it is not a package. */
struct fg_dwarf_package *fg_dwarf_package_open(int descriptor);
void fg_dwarf_package_free(struct fg_dwarf_package *package);

/* Finds the split unit of a skeleton in `program`. It is valid as long as the package. */
bool fg_dwarf_package_find(struct fg_dwarf_package *package, const struct fg_elf_file *program,
                           Dwarf_Die *skeleton, struct fg_dwarf_unit *unit);

#endif
