/* relay.h: from the records of the rings to those that are kept: in order, and unwound. */
#ifndef FG_RELAY_H
#define FG_RELAY_H

#include "collapse/perf/order.h"
#include "record/allocations.h"
#include "record/idle.h"

struct fg_relay {
    const struct fg_plan *plan;
    struct fg_outlet *outlet;
    bool may_repeat; /* a thread may have each event twice */

    struct fg_order order;
    struct fg_chain_builder chains;
    struct fg_idle idle;
    struct fg_allocations allocations;
    struct fg_map sources,
        births;           /* which copy of an event counts for a thread; by tid, when it began */
    struct fg_map holes;  /* the pages of stacks that were filled in */
    struct fg_map hidden; /* the processes whose maps could not be read */
    uint64_t lost, idle_samples, foreign_samples, hidden_samples;
};

/* Gives the outlet its events. The relay must not move. */
void fg_relay_init(struct fg_relay *relay, const struct fg_plan *plan, struct fg_outlet *outlet);
void fg_relay_free(struct fg_relay *relay);

/* Takes what fg_rings_take gave. */
void fg_relay_take(struct fg_relay *relay, struct fg_text records);

/* Sends all that is held back. `lost` is the kernel's own count of what it could not write. */
void fg_relay_finish(struct fg_relay *relay, uint64_t lost, uint64_t time);

#endif
