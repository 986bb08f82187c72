/* idle.h: telling the idle loop from the interrupts that a CPU handles while in it, which are work.
 */
#ifndef FG_IDLE_H
#define FG_IDLE_H

#include "collapse/perf/chain.h"

/* A zeroed one needs only its first field. */
struct fg_idle {
    struct fg_kernel *kernel;
    struct fg_map interrupts; /* by address: 2 if it is in one's handler, and 1 if not */
};

/* `chain` is that of a sample of thread 0, in the kernel alone. */
bool fg_is_idle(struct fg_idle *idle, const struct fg_addresses *chain);

#endif
