/* stacker.h: from a call chain to its stack in the profile. */
#ifndef FG_PERF_STACKER_H
#define FG_PERF_STACKER_H

#include "collapse/perf/tasks.h"
#include "collapse/symbol/sites.h"
#include "collapse/symbol/unwind.h"

struct fg_step;

/* A thread's stack mostly starts as its last one did, and that part needs no lookup. */
struct fg_last_chain {
    const struct fg_space *space;
    fg_stack_id base;
    uint64_t changes;
    FG_VECTOR(struct fg_step) steps; /* from the root */
};

enum { FG_LAST_CHAINS = 32 };

/* A zeroed stacker needs only its first two fields. */
struct fg_stacker {
    struct fg_sites *sites;
    struct fg_tasks *tasks;
    struct fg_last_chain last[FG_LAST_CHAINS];
    FG_VECTOR(struct fg_step) steps; /* from the leaf */
};

/* Returns `base` extended by the chain's frames. */
fg_stack_id fg_stacker_stack(struct fg_stacker *stacker, fg_stack_id base,
                             const struct fg_addresses *chain, struct fg_space *space, int32_t tid,
                             uint64_t time);

void fg_stacker_free(struct fg_stacker *stacker);

#endif
