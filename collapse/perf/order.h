/* order.h: putting records in time order, though each CPU's come in batches of their own. */
#ifndef FG_PERF_ORDER_H
#define FG_PERF_ORDER_H

#include "base/buffer.h"

struct fg_order_queued;

struct fg_order_queue {
    struct fg_order_queued *items;
    size_t count, capacity;
};

/* A zeroed order needs only its first two fields. */
struct fg_order {
    void (*deliver)(void *context, struct fg_text record);
    void *context;
    struct fg_buffer rounds[2]; /* the bytes of this round's records and the last's */
    unsigned current;
    struct fg_order_queue queue, spare;
    uint64_t latest, safe; /* the latest time so far, and as of the last round */
};

/* Returns room for a record, to be filled before the next call. */
char *fg_order_add(struct fg_order *order, uint64_t time, size_t size);

static inline size_t fg_order_round_size(const struct fg_order *order)
{
    return order->rounds[order->current].count;
}

/* Says that each CPU's records were read once more. Those no later than the latest of the round
 * before can then have no earlier one to come, and are delivered. */
void fg_order_end_round(struct fg_order *order);

void fg_order_flush(struct fg_order *order);
void fg_order_free(struct fg_order *order);

#endif
