/* instant.h: the Python frames that BPF copied at the instant of each sample. */
#ifndef FG_CPYTHON_INSTANT_H
#define FG_CPYTHON_INSTANT_H

#include "runtime/cpython/frames.h"
#include "unwind/walker.h"

#include <linux/perf_event.h>

struct bpf_object;
struct fg_cpython_instant;

/* Loads the program for events like this one. Returns NULL, with errno set, if the kernel refuses.
 * The other functions accept NULL. */
struct fg_cpython_instant *fg_cpython_instant_new(const struct perf_event_attr *attr);

/* The same for a loaded object that includes walker.bpf.h, and calls it for its own samples. */
struct fg_cpython_instant *fg_cpython_instant_share(struct bpf_object *object);
void fg_cpython_instant_free(struct fg_cpython_instant *instant);

/* Runs it before each sample of the event, and of those inherited from it, until they are closed.
 */
void fg_cpython_instant_watch(struct fg_cpython_instant *instant, int event);

/* It reads only the processes that were added. */
void fg_cpython_instant_add(struct fg_cpython_instant *instant, int32_t pid,
                            const struct fg_cpython_process *process);
void fg_cpython_instant_remove(struct fg_cpython_instant *instant, int32_t pid);

/* Returns the stack of a sample, which is valid until the next call, or NULL. Samples must come in
 * time order. */
const struct fg_cpython_stack *fg_cpython_instant_find(struct fg_cpython_instant *instant,
                                                       const struct fg_thread_state *sample);

#endif
