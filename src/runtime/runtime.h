/* runtime.h: what fgraph needs to follow a language runtime inside a running process.
 *
 * A new language is one folder that defines one of these, and one row in table.c. */
#ifndef FG_RUNTIME_RUNTIME_H
#define FG_RUNTIME_RUNTIME_H

#include "process/pipeline.h"
#include "process/roots.h"
#include "runtime/recent.h"
#include "runtime/remote.h"
#include "runtime/reuse.h"

#include <linux/perf_event.h>

struct bpf_object;

/* One runtime in one recording. */
struct fg_runtime_context {
    void *state;               /* the runtime's own, for all its processes */
    struct fg_symbols symbols; /* of the frame being named */
    struct fg_names texts;     /* which those point to */
    uint64_t last_read;        /* the time of the last sample that had its frames */
    uint64_t patience;         /* for how long after that sample they stay readable */
    uint64_t samples, approximate, unread, too_deep;
};

/* One runtime in one process. */
struct fg_runtime_instance {
    const struct fg_runtime *runtime;
    struct fg_runtime_context *context;
    struct fg_process *process;
    struct fg_pipeline *pipeline;
    struct fg_roots *roots;
    struct fg_remote memory;
    struct fg_reuse reuse;
    struct fg_recent recent;
    bool has_frames;  /* `step` sets this for the sample in hand to be counted */
    bool is_too_deep; /* the sample in hand has more than `max_frames` */
    void *state;      /* the runtime's own */
};

/* Only `name`, `detect`, `attach` and `detach` are required. */
struct fg_runtime {
    const char *name;    /* of its language */
    unsigned max_frames; /* that it reads of one stack, if it has a limit of its own */
    uint64_t patience; /* for how long after a sample the frames that `step` finds stay readable */

    /* Whether a mapping shows that the process contains this runtime. `dso` is NULL for anonymous
     * code. It is asked once for each file. */
    bool (*detect)(const struct fg_mmap *mmap, const struct fg_dso *dso);

    /* Called with each mapping that `detect` accepts, and with NULL in the child of a fork, where
     * `parent` is the parent's instance. The state is NULL the first time. */
    void (*attach)(struct fg_runtime_instance *instance, const struct fg_mmap *mmap,
                   const struct fg_runtime_instance *parent);

    /* As fg_stepper's. Frames are named here, while the process runs. */
    enum fg_step (*step)(struct fg_runtime_instance *instance, const struct fg_raw_frame *frame,
                         struct fg_walk *walk);
    void (*finish)(struct fg_runtime_instance *instance, struct fg_walk *walk, bool is_whole);

    /* Frees the state, when the process exits or calls exec, or the recording ends. */
    void (*detach)(struct fg_runtime_instance *instance);

    /* Is shown each event that will copy stacks, before it is enabled. */
    void (*watch)(struct fg_runtime_context *context, int event,
                  const struct perf_event_attr *attr);

    /* Or else it is shown the BPF programs that will make the samples, once they are loaded. */
    void (*share)(struct fg_runtime_context *context, struct bpf_object *object);

    /* Says why stacks are approximate, and what would make them exact. */
    const char *(*explain)(const struct fg_runtime_context *context);

    /* Frees the context's state, after the last `detach`. */
    void (*free)(struct fg_runtime_context *context);

    /* Whether a native frame only runs the language's code. `file` is the base name of its DSO. */
    bool (*is_internal)(struct fg_text file, struct fg_text name);
};

/* The runtimes that fgraph knows, up to a NULL. Earlier ones step first. */
extern const struct fg_runtime *const fg_runtime_table[];

extern const struct fg_runtime fg_cpython_runtime, fg_hotspot_runtime, fg_v8_runtime,
    fg_perf_map_runtime;

#endif
