/* regions.h: the anonymous mappings that the program has made, in a table that takes no lock. */
#ifndef FG_LIBRARY_REGIONS_H
#define FG_LIBRARY_REGIONS_H

#include "record/preload/library/system.h"

/* What is known of a range of addresses. */
struct overlap {
    bool is_anonymous;
    bool may_be_picked;
    uint64_t count; /* of a picked mapping in it, or 0 */
};

/* `count` is 0 for a mapping that was not picked. */
void regions_add(const void *address, size_t size, uint64_t count);

/* Returns what was there. */
struct overlap regions_remove(const void *address, size_t size);

#endif
