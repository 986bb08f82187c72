/* owned.h: each function's weight once waits and allocations go to their owners, and what it waited
 * for. */
#ifndef FG_SUMMARY_OWNED_H
#define FG_SUMMARY_OWNED_H

#include "profile/functions.h"
#include "profile/wait_kinds.h"

struct fg_owned {
    uint64_t weight;
    uint64_t waits[FG_WAIT_KIND_COUNT]; /* the parts of `weight` */
    struct fg_text waker;               /* the function that ended most of that, or empty */
    uint64_t woken;                     /* how much it ended */
    bool is_program;
};

/* Returns an item for each function, for the caller to free, or NULL if the profile has neither
 * waits nor allocations. */
struct fg_owned *fg_owned_sum(const struct fg_profile *profile,
                              const struct fg_functions *functions);

/* Adds up to three kinds of wait, each a tenth of the weight or more: "sleep 70%, lock 25%". One
 * that is nearly all of it has no share. */
void fg_owned_describe_waits(const struct fg_owned *owned, struct fg_buffer *text);

#endif
