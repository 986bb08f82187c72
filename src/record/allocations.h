/* allocations.h: from the probes on malloc and its kin to one sample for each block. */
#ifndef FG_ALLOCATIONS_H
#define FG_ALLOCATIONS_H

#include "record/outlet.h"
#include "record/plan.h"

struct fg_allocator_call;

struct fg_allocations {
    const struct fg_probes *probes;
    struct fg_outlet *outlet;
    const struct fg_perf_event *allocated, *freed;  /* the kept events */
    struct fg_map calls;                            /* each thread's that is under way, by tid */
    FG_VECTOR(struct fg_allocator_call *) resizing; /* those that may be of realloc */
    uint64_t unplaced;                              /* blocks whose address is not known */
};

void fg_allocations_init(struct fg_allocations *allocations, const struct fg_plan *plan,
                         struct fg_outlet *outlet);
void fg_allocations_free(struct fg_allocations *allocations);

/* Takes a sample of a probe. Only that of an entry needs its chain. */
void fg_allocations_take(struct fg_allocations *allocations, const struct fg_perf_record *sample,
                         const struct fg_addresses *chain);

/* Records were lost, and may have ended any call that is under way. */
void fg_allocations_lose(struct fg_allocations *allocations);

#endif
