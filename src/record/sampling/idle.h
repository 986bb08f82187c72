/* idle.h: telling the idle loop from the interrupts that an idle CPU handles, which are real work.
 */
#ifndef FG_SAMPLING_IDLE_H
#define FG_SAMPLING_IDLE_H

#include "base/map.h"
#include "process/event.h"
#include "symbol/kernel.h"

/* A zeroed one needs only its first field. */
struct fg_idle {
    struct fg_kernel *kernel;
    struct fg_map verdicts; /* by address: whether it is in an interrupt handler */
};

/* `stack` is that of a sample of thread 0, and has only kernel frames. */
bool fg_is_idle(struct fg_idle *idle, const struct fg_raw_stack *stack);

#endif
