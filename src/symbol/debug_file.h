/* debug_file.h: finding a build's program and debug files. The build id must match. */
#ifndef FG_SYMBOL_DEBUG_FILE_H
#define FG_SYMBOL_DEBUG_FILE_H

#include "base/error.h"
#include "symbol/elf_file.h"

struct fg_search {
    int root; /* of the recorded machine's files, or AT_FDCWD */
    bool debuginfod;
};

/* Fails if --debuginfod has no server, or no client library. */
bool fg_debuginfod_check(struct fg_error *error);

/* Opens a file in perf's cache, ~/.debug. `kind` is "elf", "debug", "vdso" or "kallsyms". */
int fg_open_cached(const struct fg_build_id *id, const char *kind);

/* Finds a program that is not at its path any more. */
bool fg_find_program(struct fg_elf_file *program, const struct fg_build_id *id,
                     struct fg_search search);

/* Finds the separate debug information of the program at `path`. */
bool fg_find_debug_file(struct fg_elf_file *debug, const struct fg_elf_file *program,
                        const char *path, struct fg_search search);

/* A .gnu_debugaltlink: names the file into which dwz moved shared debug information. */
struct fg_shared_link {
    struct fg_build_id owner, id;
    const char *name;
};

bool fg_find_shared_debug_file(struct fg_elf_file *shared, const struct fg_shared_link *link,
                               const char *path, struct fg_search search);

/* Opens the .dwp of the program at `path`, or returns -1. Each unit in it has an id to match. */
int fg_open_package(const char *path, int root);

/* Unpacks the small symbol table of .gnu_debugdata. */
bool fg_open_mini_debug_file(struct fg_elf_file *mini, const struct fg_elf_file *program);

#endif
