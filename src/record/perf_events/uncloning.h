/* uncloning.h: keeping a child process's uprobes on kernels before Linux 6.12.
 *
 * A task that inherits all of its parent's events gets a clone of its perf context, and at a switch
 * between two clones the kernel swaps the contexts instead of their events. But a uprobe stays in a
 * process only while some event's original task uses that memory. So a process that is left with
 * the context of a thread that has exited loses its probes for good.
 *
 * An event that is not inherited makes a context unique, and those of the task's later children
 * too. It can be opened only once the fork has been read, so a swap before then is not prevented.
 */
#ifndef FG_PERF_EVENTS_UNCLONING_H
#define FG_PERF_EVENTS_UNCLONING_H

#include "profile/profile.h"
#include "record/perf_events/drain.h"

/* A zeroed one is empty. */
struct fg_uncloning {
    struct fg_map events; /* a descriptor for each tid */
    bool was_late;        /* a process started a task before it had its event */
};

void fg_uncloning_add(struct fg_uncloning *uncloning, int32_t tid);

/* Adds the processes that start in the batch, and drops those that exit. */
void fg_uncloning_follow(struct fg_uncloning *uncloning, const struct fg_batch *batch);

void fg_uncloning_report(const struct fg_uncloning *uncloning, struct fg_profile *description);

/* It may be called again. */
void fg_uncloning_close(struct fg_uncloning *uncloning);

#endif
