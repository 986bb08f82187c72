/* binary.h: a program or library, with whatever debug information belongs to it. Each part is
 * loaded when it is first needed. Addresses are those that the file itself uses. */
#ifndef FG_SYMBOL_BINARY_H
#define FG_SYMBOL_BINARY_H

#include "symbol/debug_file.h"
#include "symbol/symbols.h"

#include <elfutils/libdw.h>

struct fg_binary;

/* Takes over the open file. The search's root must stay open. */
struct fg_binary *fg_binary_new(struct fg_elf_file *file, const char *path,
                                struct fg_search search);
void fg_binary_free(struct fg_binary *binary);

const struct fg_elf_file *fg_binary_file(const struct fg_binary *binary);

/* A program under development may be overwritten in place, which an open descriptor does not guard
 * against. This reads the file into memory if it is at most `limit` bytes, and not from a package.
 * Returns the number of bytes kept. */
uint64_t fg_binary_keep_in_memory(struct fg_binary *binary, uint64_t limit);

/* Whether the file was overwritten since it was opened, so that nothing more may be read of it. */
bool fg_binary_has_changed(const struct fg_binary *binary);

/* These two convert between file offsets and addresses, and fail outside the loaded segments. */
bool fg_binary_address(const struct fg_binary *binary, uint64_t offset, uint64_t *address);
bool fg_binary_offset(const struct fg_binary *binary, uint64_t address, uint64_t *offset);

/* Finds the function of this name, if there is just one. It takes a pass over all symbols. */
bool fg_binary_find_function(struct fg_binary *binary, struct fg_text name, uint64_t *address);

/* Reads the tables that the next function would read on its first call. */
void fg_binary_load(struct fg_binary *binary, enum fg_detail detail);

/* Fills in `symbols`, which must have been reset with an empty name. */
void fg_binary_symbolize(struct fg_binary *binary, uint64_t address, enum fg_detail detail,
                         struct fg_symbols *symbols);

/* Returns the name of a debug file that an inline lookup needed but did not find, or NULL. */
const char *fg_binary_missing_file(const struct fg_binary *binary);

/* Whether an inline lookup needed DWARF that is there but cannot be read. */
bool fg_binary_has_damaged_dwarf(const struct fg_binary *binary);

/* Returns NULL unless it is a Go program. */
struct fg_go_table *fg_binary_go_table(struct fg_binary *binary);

/* Returns the call-frame information for the address, for the caller to free, or NULL. */
Dwarf_Frame *fg_binary_frame(struct fg_binary *binary, uint64_t address);

/* Returns where the function at an address starts, or 0. Even a stripped file says that, for the
 * sake of exceptions. */
uint64_t fg_binary_function_start(struct fg_binary *binary, uint64_t address);

/* Finds the code of the function at an address. A part that the compiler moved away, such as
 * "f.cold", is a function of its own. */
bool fg_binary_function_bounds(struct fg_binary *binary, uint64_t address, uint64_t *start,
                               uint64_t *end);

/* Finds the MD5 that DWARF 5 may have of a source file of the code at an address. */
bool fg_binary_source_checksum(struct fg_binary *binary, uint64_t address, const char *path,
                               uint8_t checksum[16]);

/* In nanoseconds since 1970, or 0. */
uint64_t fg_binary_modified(const struct fg_binary *binary);

#endif
