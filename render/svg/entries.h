/* entries.h: a timeline small enough for a browser. */
#ifndef FG_ENTRIES_H
#define FG_ENTRIES_H

#include "render/svg/document.h"

struct fg_entry {
    uint64_t time, weight, samples;
    uint32_t node;
    uint32_t class; /* waits are summed only with those of like length */
};

struct fg_entries {
    struct fg_entry *items;
    size_t count, capacity;
    uint64_t bucket; /* 0 if each entry is one sample */
};

/* Lists the samples. Where they are too many, those of one node in each bucket of time become one,
 * with the shortest buckets that will do. */
void fg_entries_build(struct fg_entries *entries, const struct fg_document *document);

#endif
