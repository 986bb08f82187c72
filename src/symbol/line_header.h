/* line_header.h: the checksums in the header of a DWARF 5 line table, which libdw does not give. */
#ifndef FG_SYMBOL_LINE_HEADER_H
#define FG_SYMBOL_LINE_HEADER_H

#include "symbol/elf_file.h"

#include <elfutils/libdw.h>

/* Finds the MD5 of the unit's source file with that index. clang writes these, and gcc does not. */
bool fg_line_header_checksum(const struct fg_elf_file *file, Dwarf_Die *unit, size_t index,
                             uint8_t checksum[16]);

#endif
