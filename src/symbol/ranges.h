/* ranges.h: things that each cover a range of addresses, such as symbols. */
#ifndef FG_SYMBOL_RANGES_H
#define FG_SYMBOL_RANGES_H

#include "base/text.h"
#include "base/vector.h"

struct fg_range {
    uint64_t start, end;
    const char *name;
    uint64_t value; /* for the caller's use */
    uint64_t reach; /* the largest end of this range and those before it */
};

/* A zeroed table is empty. Ranges may overlap. */
struct fg_ranges {
    struct fg_range *items;
    size_t count, capacity;
};

/* Sorts by start, and otherwise by value. */
void fg_ranges_sort(struct fg_ranges *ranges);

/* Computes `reach`. Call it after sorting or changing an `end`, and before searching. */
void fg_ranges_seal(struct fg_ranges *ranges);

/* Returns the range that holds the address and starts last, or NULL. With `previous`, it returns
 * the next such range. */
const struct fg_range *fg_ranges_find(const struct fg_ranges *ranges, uint64_t address,
                                      const struct fg_range *previous);

#endif
