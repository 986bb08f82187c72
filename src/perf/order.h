/* order.h: sorting records by time. Each CPU's records arrive in batches of their own. */
#ifndef FG_PERF_ORDER_H
#define FG_PERF_ORDER_H

#include "base/buffer.h"

struct fg_order_entry;

struct fg_order_queue {
    struct fg_order_entry *items;
    size_t count, capacity;
};

/* To initialise, set `deliver` and `context` and zero the rest. */
struct fg_order {
    void (*deliver)(void *context, struct fg_text record);
    void *context;
    struct fg_buffer rounds[2]; /* the bytes of this round's records and the last's */
    unsigned current;
    struct fg_order_queue queue, spare;
    uint64_t latest, safe; /* the latest time so far, and as of the last round */
};

/* Keeps a copy of the record. Records of equal time stay in the order in which they were added. */
void fg_order_add(struct fg_order *order, uint64_t time, struct fg_text record);

/* The same without a copy. The record must stay valid until the end of the next round. */
void fg_order_borrow(struct fg_order *order, uint64_t time, struct fg_text record);

static inline size_t fg_order_round_size(const struct fg_order *order)
{
    return order->rounds[order->current].count;
}

/* Call after each pass over all CPUs' buffers. No record older than the newest of the previous
 * round can still arrive, so the records up to that time are delivered. */
void fg_order_end_round(struct fg_order *order);

void fg_order_flush(struct fg_order *order);
void fg_order_free(struct fg_order *order);

#endif
