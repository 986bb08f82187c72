/* dso.h: the DSOs of a recording: everything that code can be mapped from.
 *
 * A recording names each by a path and an identity. This finds the file that matches, and never
 * settles for another build. */
#ifndef FG_SYMBOL_DSO_H
#define FG_SYMBOL_DSO_H

#include "base/error.h"
#include "base/map.h"
#include "symbol/binary.h"
#include "symbol/identity.h"
#include "symbol/kernel.h"
#include "symbol/options.h"
#include "symbol/raw_frame.h"

/* Saved recordings store these values. An offset in a file, the vDSO or a module counts from its
 * start. In the others it is the address itself. */
enum fg_dso_kind {
    FG_DSO_FILE,
    FG_DSO_VDSO,
    FG_DSO_JIT, /* the anonymous code of one process */
    FG_DSO_KERNEL,
    FG_DSO_MODULE,
    FG_DSO_KSYMBOL, /* one kernel function, such as a BPF program; its path is its name */
    FG_DSO_OTHER,   /* has no symbols */
    FG_DSO_RUNTIME, /* the one DSO for the functions of all interpreters and VMs */
};

struct fg_dso {
    enum fg_dso_kind kind;
    char *key;        /* "KIND IDENTITY PATH", by which saved recordings refer to it */
    const char *path; /* the end of `key` */
    struct fg_file_identity identity;
    uint64_t module_start;

    uint32_t index;        /* of a shared DSO, in the table's list */
    size_t mappings;       /* how many nodes of address spaces refer to a shared DSO */
    size_t references;     /* to a private DSO, which is freed with the last */
    uint64_t last_sampled; /* kept only in a recording that forgets its past */
    bool is_runtime;       /* a language's layouts were read from it, so it stays open */

    struct fg_binary *binary; /* of a file or the vDSO, once found */
    bool was_searched_for, is_no_archive, has_saved_lines;
    bool is_doubtful;       /* perf listed its build id, but may have read that from another file */
    const char *diagnostic; /* why it has no symbols, with the remedy; or NULL */
    const char *advice;     /* how to get names for JIT code, if the runtime is known */
    struct fg_jit *jit;     /* of JIT code */

    /* The symbolizer's: the ids of the frames that were sampled in it, and its row in that list. */
    struct fg_map raw_ids;
    uint32_t sampled_index;
};

struct fg_dsos {
    const struct fg_symbol_options *options;
    int symfs; /* the root of the recorded machine's files, or AT_FDCWD */
    struct fg_kernel kernel;

    bool is_live; /* the processes run on this machine now */
    bool is_own;  /* fgraph made the recording */
    bool is_this_host, has_monotonic_times;
    uint64_t recorded_at; /* the modification time of the recording's file, or 0 */

    struct fg_dso *runtime; /* NULL until a frame needs it */
    struct fg_names keys;
    FG_VECTOR(struct fg_dso *) list;          /* the shared DSOs, by id in `keys` */
    struct fg_names listed_paths;             /* those that the recording lists a build id for */
    FG_VECTOR(struct fg_build_id) listed_ids; /* by id in `listed_paths` */
};

#define FG_OUT_OF_DESCRIPTORS                                                                      \
    "fgraph had too many files open to open it; raise the limit with ulimit -n"

#define FG_OVERWRITTEN                                                                             \
    "it was overwritten while it was being recorded, so replace it by renaming instead"

/* The table must be freed even if this fails. */
bool fg_dsos_init(struct fg_dsos *dsos, const struct fg_symbol_options *options,
                  struct fg_error *error);
void fg_dsos_free(struct fg_dsos *dsos);

/* Takes an entry of the recording's list of build ids. */
void fg_dsos_list_build_id(struct fg_dsos *dsos, struct fg_text path, struct fg_build_id id);

/* Returns a DSO that processes share, adding it if it is new. `identity` may be NULL. */
struct fg_dso *fg_dsos_get(struct fg_dsos *dsos, enum fg_dso_kind kind, struct fg_text path,
                           const struct fg_file_identity *identity);

/* Returns the frame with this number in the DSO of kind FG_DSO_RUNTIME. */
struct fg_raw_frame fg_runtime_raw_frame(struct fg_dsos *dsos, uint64_t number);

/* Returns a DSO that is private to one process, with one reference. What its own symbols lack is
 * looked up in `parent`, which may be NULL. */
struct fg_dso *fg_dso_new_jit(const struct fg_dsos *dsos, int32_t pid, struct fg_dso *parent);

/* These accept NULL. They apply to private DSOs, and do nothing to shared ones. */
struct fg_dso *fg_dso_ref(struct fg_dso *dso);
void fg_dso_unref(struct fg_dso *dso);

/* Whether no process has the DSO any more, and it has no sample from that time on. A private one is
 * then held only by the symbolizer. */
static inline bool fg_dso_is_disused(const struct fg_dso *dso, uint64_t before)
{
    return !dso->mappings && dso->references <= 1 && dso->last_sampled < before &&
           !dso->is_runtime && (dso->kind == FG_DSO_FILE || dso->kind == FG_DSO_JIT);
}

/* Returns the DSO's ELF file, or NULL if the recorded build cannot be found. */
struct fg_binary *fg_dso_binary(struct fg_dsos *dsos, struct fg_dso *dso);

/* Opens that file once more, for the caller to free, and changes nothing in the DSO. */
struct fg_binary *fg_dso_open_again(struct fg_dsos *dsos, const struct fg_dso *dso);

/* Opens a DSO's path under `root`, or the archive that the path leads into. Returns -1 on failure.
 */
int fg_dso_open_path(int root, const char *path);

/* Adopts the file if it is the recorded build. It takes over the descriptor, which may be -1.
 * Debug files will be searched for under `root`, which must stay open. */
bool fg_dso_try_file(struct fg_dsos *dsos, struct fg_dso *dso, int descriptor, int root);

/* The same for an open file that is known to be the right one. */
void fg_dso_adopt(struct fg_dsos *dsos, struct fg_dso *dso, struct fg_elf_file *file, int root);

#endif
