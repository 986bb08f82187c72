/* dwarf_file.h: the DWARF of a file, and of the dwz and split files that it links to. libdw would
 * open those untrusted paths itself, so this module opens or checks them first. */
#ifndef FG_SYMBOL_DWARF_FILE_H
#define FG_SYMBOL_DWARF_FILE_H

#include "symbol/debug_file.h"
#include "symbol/dwarf_package.h"

/* A zeroed one has no DWARF. */
struct fg_dwarf_file {
    Dwarf *dwarf;        /* usable for call-frame information, or NULL */
    bool has_units;      /* whether its units may be read too */
    bool is_damaged;     /* it has units that cannot be read */
    const char *missing; /* a linked file that was needed but not found, or NULL */

    const struct fg_elf_file *file;               /* the one that libdw reads */
    struct fg_elf_file plain;                     /* in place of a file that uses zstd */
    struct fg_elf_file shared_file, shared_plain; /* what dwz has moved out of it */
    Dwarf *shared;
    struct fg_dwarf_package *package; /* or NULL */
    bool follows_splits;
    char *directory; /* where libdw looks for split units, with its last slash, or NULL */
};

/* `file` is the program at `path`, or its debug file, and must stay open. `dwarf` must not move. */
void fg_dwarf_open(struct fg_dwarf_file *dwarf, const struct fg_elf_file *file, const char *path,
                   struct fg_search search);
void fg_dwarf_close(struct fg_dwarf_file *dwarf);

/* Returns the unit's split (-gsplit-dwarf) unit if it is available, or else the unit itself. */
struct fg_dwarf_unit fg_dwarf_full_unit(struct fg_dwarf_file *dwarf, Dwarf_Die *unit);

#endif
