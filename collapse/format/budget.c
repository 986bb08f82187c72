#include "collapse/format/budget.h"

#include "base/number.h"

enum { BASE_LIMIT = 256 << 20, LIMIT_PER_BYTE = 1024 };

static uint64_t limit_of(const struct fg_budget *budget)
{
    return BASE_LIMIT + LIMIT_PER_BYTE * fg_stream_stored_size(budget->stream);
}

bool fg_budget_is_exceeded(const struct fg_budget *budget)
{
    return budget->spent > BASE_LIMIT && budget->spent > limit_of(budget);
}

bool fg_budget_check(const struct fg_budget *budget, struct fg_error *error)
{
    return !fg_budget_is_exceeded(budget) ||
           fg_fail(error,
                   "it expands to more than the limit of %d MiB plus %d times its size; "
                   "if it is gzipped, gunzip it first, or else use the recording that it came from",
                   BASE_LIMIT >> 20, LIMIT_PER_BYTE);
}
