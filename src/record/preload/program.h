/* program.h: whether a preloaded library would see a program's allocations. */
#ifndef FG_PRELOAD_PROGRAM_H
#define FG_PRELOAD_PROGRAM_H

#include "base/error.h"
#include "symbol/elf_file.h"

bool fg_program_defines_malloc(const struct fg_elf_file *program);

/* Returns what prevents it, as a phrase such as "is linked statically", or NULL. */
const char *fg_preload_obstacle(const struct fg_elf_file *program);

/* The same for what execvp would run, or its interpreter. A command that is not found passes. */
bool fg_preload_suits_command(const char *command, struct fg_error *error);

#endif
