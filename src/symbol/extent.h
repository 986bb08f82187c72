/* extent.h: where x86-64 assembly ends whose symbol has no size. */
#ifndef FG_SYMBOL_EXTENT_H
#define FG_SYMBOL_EXTENT_H

#include "symbol/elf_file.h"

/* Whether the code from `start` has ended before `address`: it returns or jumps away, and no branch
 * leads further. It is false if the instructions do not tell. */
bool fg_code_ends_before(const struct fg_elf_file *file, uint64_t start, uint64_t address);

#endif
