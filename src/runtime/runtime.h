/* runtime.h: what fgraph needs to follow a language runtime inside a running process.
 *
 * A new language is one folder that defines one of these, and one row in table.c. */
#ifndef FG_RUNTIME_RUNTIME_H
#define FG_RUNTIME_RUNTIME_H

#include "process/pipeline.h"
#include "process/roots.h"

/* One runtime in one process. */
struct fg_runtime_instance {
    const struct fg_runtime *runtime;
    struct fg_process *process;
    struct fg_pipeline *pipeline;
    struct fg_roots *roots;
    struct fg_dso *dso; /* of the FG_RAW_RUNTIME frames that `step` makes */
    void *state;        /* the runtime's own */
};

struct fg_runtime {
    const char *name;

    /* Whether a mapping shows that the process contains this runtime. */
    bool (*detect)(const struct fg_mmap *mmap);

    /* Called with each mapping that `detect` accepts, and with NULL in the child of a fork, where
     * `parent` is the parent's instance. The state is NULL the first time. */
    void (*attach)(struct fg_runtime_instance *instance, const struct fg_mmap *mmap,
                   const struct fg_runtime_instance *parent);

    /* As fg_stepper's. NULL if the runtime's frames unwind like native ones. */
    enum fg_step (*step)(struct fg_runtime_instance *instance, const struct fg_raw_frame *frame,
                         struct fg_registers *registers, const struct fg_stack_copy *stack,
                         struct fg_raw_frames *frames);

    /* Names a frame that `step` made, by its offset. It is called at once, while the process runs,
     * and once for each offset. `symbols` comes reset, and its texts are copied afterwards. */
    void (*symbolize)(struct fg_runtime_instance *instance, uint64_t offset,
                      struct fg_symbols *symbols);

    /* Frees the state, when the process exits or calls exec, or the recording ends. */
    void (*detach)(struct fg_runtime_instance *instance);
};

/* The runtimes that fgraph knows, up to a NULL. Earlier ones step first. */
extern const struct fg_runtime *const fg_runtime_table[];

extern const struct fg_runtime fg_perf_map_runtime;

#endif
