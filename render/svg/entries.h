/* entries.h: a timeline small enough for a browser. */
#ifndef FG_ENTRIES_H
#define FG_ENTRIES_H

#include "render/svg/document.h"

struct fg_entry {
    uint64_t time, weight, samples;
    uint32_t node;
    uint32_t class; /* only waits of similar length are summed */
    uint32_t tid;   /* 0 if unknown, and with a bucket */
};

struct fg_entries {
    struct fg_entry *items;
    size_t count, capacity;
    uint64_t bucket; /* 0 if each entry is one timed sample */
};

/* Lists the timed samples. If there are too many, it sums them by node and time bucket, using the
 * shortest bucket that makes them fit. */
void fg_entries_build(struct fg_entries *entries, const struct fg_document *document);

#endif
