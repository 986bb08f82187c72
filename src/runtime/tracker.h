/* tracker.h: a sink that attaches runtimes to the processes that contain them, and detaches them.
 */
#ifndef FG_RUNTIME_TRACKER_H
#define FG_RUNTIME_TRACKER_H

#include "runtime/runtime.h"

struct fg_runtime_tracker {
    struct fg_sink sink;
    const struct fg_runtime *const *table;
    struct fg_pipeline *pipeline;
    struct fg_roots *roots;
    struct fg_map attached; /* by pid */
    struct fg_symbols symbols;
};

/* `table` ends with a NULL. The tracker must not move. */
void fg_runtime_tracker_init(struct fg_runtime_tracker *tracker,
                             const struct fg_runtime *const *table, struct fg_pipeline *pipeline,
                             struct fg_roots *roots);

/* Detaches from every process, and frees the tracker's memory. It may be called again. */
void fg_runtime_tracker_detach_all(struct fg_runtime_tracker *tracker);

#endif
