#include "record/perf_events/ring.h"

#include <assert.h>

size_t fg_ring_used(const struct fg_ring *ring)
{
    return __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE) - ring->page->data_tail;
}

/* Records are aligned to 8 bytes, so a header never wraps. */
struct fg_text fg_ring_peek(const struct fg_ring *ring, char *scratch)
{
    size_t start = ring->page->data_tail & (ring->size - 1), before_end = ring->size - start;
    struct perf_event_header header;
    memcpy(&header, ring->data + start, sizeof header);
    assert(header.size >= sizeof header);
    if (header.size <= before_end)
        return (struct fg_text){ring->data + start, header.size};
    memcpy(scratch, ring->data + start, before_end);
    memcpy(scratch + before_end, ring->data, header.size - before_end);
    return (struct fg_text){scratch, header.size};
}

void fg_ring_consume(const struct fg_ring *ring, struct fg_text record)
{
    __atomic_store_n(&ring->page->data_tail, ring->page->data_tail + record.length,
                     __ATOMIC_RELEASE);
}
