/* stacker.h: from a call chain to its stack in the profile. */
#ifndef FG_PERF_STACKER_H
#define FG_PERF_STACKER_H

#include "collapse/perf/tasks.h"
#include "collapse/symbol/sites.h"
#include "unwind/walker.h"

struct fg_step;
struct fg_known_step;

/* A zeroed stacker needs only its first two fields. */
struct fg_stacker {
    struct fg_sites *sites;
    struct fg_tasks *tasks;
    struct fg_known_step *known;
    FG_VECTOR(struct fg_step) steps; /* from the leaf */
};

/* Returns `base` extended by the chain's frames. */
fg_stack_id fg_stacker_stack(struct fg_stacker *stacker, fg_stack_id base,
                             const struct fg_addresses *chain, struct fg_space *space,
                             uint64_t time);

void fg_stacker_free(struct fg_stacker *stacker);

#endif
