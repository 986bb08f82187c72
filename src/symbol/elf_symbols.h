/* elf_symbols.h: the functions of an ELF file, by address. */
#ifndef FG_SYMBOL_ELF_SYMBOLS_H
#define FG_SYMBOL_ELF_SYMBOLS_H

#include "base/arena.h"
#include "symbol/elf_file.h"
#include "symbol/ranges.h"

/* Adds .symtab and .dynsym, or without sections the dynamic symbols. The names stay in the file.
 * Does nothing if it is not open. */
void fg_elf_add_symbols(struct fg_ranges *symbols, const struct fg_elf_file *file);

/* Appends the functions and variables that the file exports under names with this prefix. */
void fg_elf_list_exports(struct fg_ranges *exports, const struct fg_elf_file *file,
                         const char *prefix);

/* The result is zeroed if there is no such export. */
struct fg_range fg_elf_find_export(const struct fg_elf_file *file, const char *name);

/* At each address, keeps the alias that callers most likely use. Extends each symbol without a size
 * to the next symbol or the end of its section. */
void fg_elf_settle_symbols(struct fg_ranges *symbols);

/* Whether the symbol's end comes from st_size, rather than being inferred. */
bool fg_elf_symbol_has_size(const struct fg_range *symbol);

/* Lists the PLT stubs, as "name@plt". `symbols` must have been through fg_elf_settle_symbols. */
void fg_elf_list_stubs(struct fg_ranges *stubs, struct fg_arena *names,
                       const struct fg_elf_file *file, const struct fg_ranges *symbols);

/* Whether the address is in a PLT section. */
bool fg_elf_is_stub(const struct fg_elf_file *file, uint64_t address);

#endif
