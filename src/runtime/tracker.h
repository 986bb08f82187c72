/* tracker.h: a sink that attaches runtimes to the processes that contain them, and detaches them.
 */
#ifndef FG_RUNTIME_TRACKER_H
#define FG_RUNTIME_TRACKER_H

#include "runtime/runtime.h"

enum { FG_MAX_RUNTIMES = 8 };

struct fg_runtime_tracker {
    struct fg_sink sink;
    const struct fg_runtime *const *table;
    size_t count;
    struct fg_pipeline *pipeline;
    struct fg_roots *roots;
    struct fg_runtime_context contexts[FG_MAX_RUNTIMES]; /* by row of the table */
    struct fg_map attached;                              /* by pid */
    struct fg_map detected; /* by DSO index: a bit for each row that the file contains */
    struct fg_remote_cache cache;
    bool has_own_proc, has_warned_of_proc;
};

/* `table` ends with a NULL. The tracker must not move. */
void fg_runtime_tracker_init(struct fg_runtime_tracker *tracker,
                             const struct fg_runtime *const *table, struct fg_pipeline *pipeline,
                             struct fg_roots *roots);

/* Must be shown each perf event before it is enabled or inherited. */
void fg_runtime_tracker_watch(struct fg_runtime_tracker *tracker, int event,
                              const struct perf_event_attr *attr);

/* Or else it must be shown the BPF object that will make the samples. */
void fg_runtime_tracker_share(struct fg_runtime_tracker *tracker, struct bpf_object *object);

/* For how many nanoseconds samples may wait before they are unwound. */
uint64_t fg_runtime_tracker_max_pause(const struct fg_runtime_tracker *tracker);

/* Notes in the recording how many stacks are approximate or have unnamed frames. */
void fg_runtime_tracker_report(const struct fg_runtime_tracker *tracker,
                               struct fg_profile *description);

/* Warns now, and not only as they exit, of the processes whose memory cannot be read. */
void fg_runtime_tracker_check(struct fg_runtime_tracker *tracker);

/* Detaches from every process, and frees the tracker's memory. It may be called again. */
void fg_runtime_tracker_detach_all(struct fg_runtime_tracker *tracker);

#endif
