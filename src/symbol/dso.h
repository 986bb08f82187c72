/* dso.h: everything that code can be mapped from, and finding the right file for each. */
#ifndef FG_SYMBOL_DSO_H
#define FG_SYMBOL_DSO_H

#include "base/error.h"
#include "base/map.h"
#include "symbol/binary.h"
#include "symbol/jit_map.h"
#include "symbol/kernel.h"
#include "symbol/options.h"

/* A place in an dso is an offset in a file or a module, and otherwise the address itself. */
enum fg_dso_kind {
    FG_DSO_FILE,
    FG_DSO_VDSO,
    FG_DSO_JIT,
    FG_DSO_KERNEL,
    FG_DSO_MODULE,
    FG_DSO_KERNEL_FUNCTION, /* such as a BPF program; its path is its name */
    FG_DSO_OTHER,           /* has no names */
};

/* What a recording says of a mapped file. A field that is unknown is 0. */
struct fg_identity {
    struct fg_build_id id;
    uint64_t device, inode, generation;
};

struct fg_dso {
    enum fg_dso_kind kind;
    const char *path;
    const char *key; /* tells it from all others. Saved recordings refer to it by this */
    struct fg_identity identity;
    uint64_t start; /* of a module */

    bool was_sought;
    bool is_doubtful; /* perf listed its build id, but may have taken that from another file */
    const char *diagnostic; /* why it has no names, with the remedy */
    struct fg_binary *binary;

    int32_t pid;                  /* of JIT code, as the process itself knows it */
    int map_directory, map, dump; /* descriptors, or -1 */
    bool has_dump;
    uint64_t born;         /* when the process began, as files are stamped; or 0 */
    struct fg_dso *parent; /* whose code it inherited with fork, or NULL */
    struct fg_jit jit;

    /* Caches of other modules, by place. */
    struct fg_map sites, rules;
};

struct fg_dsos {
    const struct fg_symbol_options *options;
    bool is_live; /* the processes are running here and now */
    bool is_own;  /* fgraph made the recording */
    bool has_monotonic_times;
    bool is_this_host;
    uint64_t recorded_at; /* when the recording was last written, as files are stamped; or 0 */
    struct fg_kernel kernel;
    int symfs;
    uint64_t kept_bytes;

    struct fg_names keys;
    FG_VECTOR(struct fg_dso *) list;   /* by id in `keys` */
    struct fg_names identified;        /* the paths whose build ids the recording lists */
    FG_VECTOR(struct fg_build_id) ids; /* by id in `identified` */
    struct fg_map roots; /* from a mount namespace to its root's descriptor plus one */
};

bool fg_dsos_init(struct fg_dsos *dsos, const struct fg_symbol_options *options,
                  struct fg_error *error);
void fg_dsos_free(struct fg_dsos *dsos);

void fg_dsos_identify(struct fg_dsos *dsos, struct fg_text path, struct fg_build_id id);

/* Returns the dso, adding it if it is new. */
struct fg_dso *fg_dsos_get(struct fg_dsos *dsos, enum fg_dso_kind kind, struct fg_text path,
                           const struct fg_identity *identity);

/* Returns the file of an dso, or NULL if the one that was recorded is not to be found. */
struct fg_binary *fg_dso_binary(struct fg_dsos *dsos, struct fg_dso *dso);

/* Returns the dso of a process's JIT code. */
struct fg_dso *fg_dsos_jit_of(struct fg_dsos *dsos, int32_t pid);

/* What the child's own map lacks is then sought in its parent's. */
void fg_dso_inherit(struct fg_dso *child, struct fg_dso *parent);

const struct fg_jit *fg_dso_jit(struct fg_dsos *dsos, struct fg_dso *dso);

/* Sets the location, whose texts last as long as the dsos do. */
void fg_dso_describe(struct fg_dsos *dsos, struct fg_dso *dso, uint64_t place, uint64_t time,
                     enum fg_detail detail, struct fg_symbols *location);

/* Takes the file if it is the one that was recorded. It takes the descriptor, which may be -1. */
bool fg_dso_try_file(struct fg_dsos *dsos, struct fg_dso *dso, int descriptor, int root);

#endif
