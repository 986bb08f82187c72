/* object.h: everything that code can be mapped from, and finding the right file for each. */
#ifndef FG_OBJECT_H
#define FG_OBJECT_H

#include "base/map.h"
#include "collapse/options.h"
#include "collapse/symbol/binary.h"
#include "collapse/symbol/jit.h"
#include "collapse/symbol/kernel.h"

/* A place in an object is an offset in a file or a module, and otherwise the address itself. */
enum fg_object_kind {
    FG_OBJECT_FILE,
    FG_OBJECT_VDSO,
    FG_OBJECT_JIT,
    FG_OBJECT_KERNEL,
    FG_OBJECT_MODULE,
    FG_OBJECT_KERNEL_FUNCTION, /* such as a BPF program; its path is its name */
    FG_OBJECT_OTHER,           /* has no names */
};

/* What a recording says of a mapped file. A field that is unknown is 0. */
struct fg_identity {
    struct fg_build_id id;
    uint64_t device, inode, generation;
};

struct fg_object {
    enum fg_object_kind kind;
    const char *path;
    const char *key; /* tells it from all others. Saved recordings refer to it by this */
    struct fg_identity identity;
    uint64_t start; /* of a module */

    bool was_sought;
    bool is_doubtful;    /* perf listed its build id, but may have taken that from another file */
    const char *trouble; /* why it has no names, with the remedy */
    struct fg_binary *binary;

    int32_t pid;                  /* of JIT code, as the process itself knows it */
    int map_directory, map, dump; /* descriptors, or -1 */
    bool has_dump;
    uint64_t born;            /* when the process began, as files are stamped; or 0 */
    struct fg_object *parent; /* whose code it inherited with fork, or NULL */
    struct fg_jit jit;

    /* Caches of other modules, by place. */
    struct fg_map sites, rules;
};

struct fg_objects {
    const struct fg_naming *options;
    bool is_live; /* the processes are running here and now */
    bool is_own;  /* fgraph made the recording */
    bool has_monotonic_times;
    bool is_this_host;
    uint64_t recorded_at; /* when the recording was last written, as files are stamped; or 0 */
    struct fg_kernel kernel;
    int symfs;
    uint64_t kept_bytes;

    struct fg_names keys;
    FG_VECTOR(struct fg_object *) list; /* by id in `keys` */
    struct fg_names identified;         /* the paths whose build ids the recording lists */
    FG_VECTOR(struct fg_build_id) ids;  /* by id in `identified` */
    struct fg_map roots; /* from a mount namespace to its root's descriptor plus one */
};

bool fg_objects_init(struct fg_objects *objects, const struct fg_naming *options,
                     struct fg_error *error);
void fg_objects_free(struct fg_objects *objects);

void fg_objects_identify(struct fg_objects *objects, struct fg_text path, struct fg_build_id id);

/* Returns the object, adding it if it is new. */
struct fg_object *fg_objects_get(struct fg_objects *objects, enum fg_object_kind kind,
                                 struct fg_text path, const struct fg_identity *identity);

/* Returns the file of an object, or NULL if the one that was recorded is not to be found. */
struct fg_binary *fg_object_binary(struct fg_objects *objects, struct fg_object *object);

/* Returns the object of a process's JIT code. */
struct fg_object *fg_objects_jit_of(struct fg_objects *objects, int32_t pid);

/* What the child's own map lacks is then sought in its parent's. */
void fg_object_inherit(struct fg_object *child, struct fg_object *parent);

const struct fg_jit *fg_object_jit(struct fg_objects *objects, struct fg_object *object);

/* Sets the location, whose texts last as long as the objects do. */
void fg_object_describe(struct fg_objects *objects, struct fg_object *object, uint64_t place,
                        uint64_t time, enum fg_detail detail, struct fg_location *location);

/* Takes the file if it is the one that was recorded. It takes the descriptor, which may be -1. */
bool fg_object_try_file(struct fg_objects *objects, struct fg_object *object, int descriptor,
                        int root);

#endif
