/* elf_dynamic.h: the exported symbols of a file without section headers, through PT_DYNAMIC. */
#ifndef FG_SYMBOL_ELF_DYNAMIC_H
#define FG_SYMBOL_ELF_DYNAMIC_H

#include "symbol/elf_file.h"

/* The file owns the data. `versions` may be NULL. */
struct fg_symbol_table {
    Elf_Data *symbols, *strings, *versions;
};

/* `symbols` is NULL if there is no such table. */
struct fg_symbol_table fg_elf_dynamic_symbols(const struct fg_elf_file *file);

#endif
