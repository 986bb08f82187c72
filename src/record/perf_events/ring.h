/* ring.h: reading the records in one of the kernel's ring buffers. */
#ifndef FG_PERF_EVENTS_RING_H
#define FG_PERF_EVENTS_RING_H

#include "perf/record.h"

struct fg_ring {
    struct perf_event_mmap_page *page; /* has the head and the tail, which only grow */
    const char *data;
    size_t size; /* a power of two */
};

/* How many bytes of records are waiting. */
size_t fg_ring_used(const struct fg_ring *ring);

/* Returns the oldest record, of which there must be one. If it wraps around the end of the ring,
 * it is put together in `scratch`, which has FG_RECORD_SIZE_LIMIT bytes. */
struct fg_text fg_ring_peek(const struct fg_ring *ring, char *scratch);

/* Gives that record's room back to the kernel. */
void fg_ring_consume(const struct fg_ring *ring, struct fg_text record);

#endif
