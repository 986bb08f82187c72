/* jit.h: the symbols of one process's JIT code, and the files that they come from.
 *
 * The process may still be writing those files, so they are read late, and again on request. */
#ifndef FG_SYMBOL_JIT_H
#define FG_SYMBOL_JIT_H

#include "symbol/jit_frames.h"
#include "symbol/jit_map.h"

struct fg_jit {
    struct fg_dso *parent; /* whose code the process inherited by fork, or NULL */
    size_t children;       /* how many have this one as their parent */

    int map_directory;  /* borrowed */
    char *map_path;     /* within that directory; NULL if there is no perf map to look for */
    int dump_directory; /* the same for a jitdump */
    char *dump_path;
    int map, dump;       /* the files as they were opened early, or -1 */
    uint64_t not_before; /* an older perf map was left by an earlier process with this pid */
    bool has_dump;

    struct fg_jit_frames frames;
    struct fg_jit_map symbols;
    bool is_loaded;
    uint64_t loaded_size; /* of both files */
};

/* It takes over a reference to the parent, which the caller of fg_jit_free drops. */
struct fg_jit *fg_jit_new(struct fg_dso *parent);
void fg_jit_free(struct fg_jit *jit);

/* These say where the files are. The directory must stay open until fg_jit_close. */
void fg_jit_set_map(struct fg_jit *jit, int directory, const char *path);
void fg_jit_set_dump(struct fg_jit *jit, int directory, struct fg_text path);

/* Opens the files that exist by now, in case the process deletes them. */
void fg_jit_pin(struct fg_jit *jit);

/* Whether the process has a perf map or a jitdump by now. */
bool fg_jit_has_files(const struct fg_jit *jit);

/* Returns the symbols, and reads them if that has not been done. */
const struct fg_jit_map *fg_jit_symbols(struct fg_jit *jit);

/* As fg_jit_frames_open, for the process's own jitdump. */
bool fg_jit_open_frames(struct fg_jit *jit, uint64_t address, uint16_t elf_machine,
                        struct fg_elf_file *image);

/* Drops the symbols if the files have changed since they were read. */
void fg_jit_refresh(struct fg_jit *jit);

/* Closes the files for good. Symbols that were read stay. */
void fg_jit_close(struct fg_jit *jit);

#endif
