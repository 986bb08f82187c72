/* budget.h: the limit on how far a file may expand as it is read.
 *
 * Compression, and references to shared names and frames, let a few bytes stand for any amount of
 * work. A reader charges that work here, roughly in bytes of memory or of text handled. */
#ifndef FG_FORMAT_BUDGET_H
#define FG_FORMAT_BUDGET_H

#include "base/stream.h"

enum {
    FG_ROW_COST = 64,      /* a stack, frame or sample, with what drawing it will take */
    FG_RECORD_COST = 4096, /* a warning, fact or run, of which real files have few */
};

struct fg_budget {
    const struct fg_stream *stream;
    uint64_t spent;
};

bool fg_budget_is_exceeded(const struct fg_budget *budget);

/* Fails with a message that names the limit, if the budget is exceeded. */
bool fg_budget_check(const struct fg_budget *budget, struct fg_error *error);

/* Returns false if the budget is now exceeded. */
static inline bool fg_budget_spend(struct fg_budget *budget, uint64_t cost)
{
    budget->spent += cost;
    return !fg_budget_is_exceeded(budget);
}

static inline bool fg_budget_charge(struct fg_budget *budget, uint64_t cost, struct fg_error *error)
{
    return fg_budget_spend(budget, cost) || fg_budget_check(budget, error);
}

#endif
