/* elf_symbols.h: the functions of an ELF file, by address. */
#ifndef FG_SYMBOL_ELF_SYMBOLS_H
#define FG_SYMBOL_ELF_SYMBOLS_H

#include "base/arena.h"
#include "symbol/elf_file.h"
#include "symbol/ranges.h"

/* Adds .symtab and .dynsym, whose names stay in the file. Does nothing if it is not open. */
void fg_elf_add_symbols(struct fg_ranges *symbols, const struct fg_elf_file *file);

/* Keeps the alias that perf would at each address, and extends each symbol without a size to the
 * next one or the end of its section. */
void fg_elf_settle_symbols(struct fg_ranges *symbols);

/* Whether a symbol's end is its own, and not such a guess. */
bool fg_elf_symbol_has_size(const struct fg_range *symbol);

/* Lists the stubs through which the file calls others, as "name@plt". `symbols` must be settled. */
void fg_elf_list_stubs(struct fg_ranges *stubs, struct fg_arena *names,
                       const struct fg_elf_file *file, const struct fg_ranges *symbols);

/* Whether the address lies among the stubs. */
bool fg_elf_is_stub(const struct fg_elf_file *file, uint64_t address);

#endif
