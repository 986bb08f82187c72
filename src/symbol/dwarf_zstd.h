/* dwarf_zstd.h: DWARF that is compressed with zstd, which libelf before 0.189 cannot read. */
#ifndef FG_SYMBOL_DWARF_ZSTD_H
#define FG_SYMBOL_DWARF_ZSTD_H

#include "symbol/elf_file.h"

bool fg_dwarf_uses_zstd(const struct fg_elf_file *file);

/* Opens a file in memory with the decompressed sections. Fails if one is damaged. */
bool fg_dwarf_decompress(struct fg_elf_file *plain, const struct fg_elf_file *file);

#endif
