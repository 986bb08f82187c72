#include "perf/order.h"

struct fg_order_entry {
    uint64_t time;
    union {
        size_t offset; /* in its round's bytes */
        const char *borrowed;
    };
    uint32_t size, round;
};

enum { BORROWED = 2 }; /* in place of a round */

void fg_order_borrow(struct fg_order *order, uint64_t time, struct fg_text record)
{
    fg_vector_push(&order->queue, (struct fg_order_entry){.time = time,
                                                          .borrowed = record.data,
                                                          .size = (uint32_t)record.length,
                                                          .round = BORROWED});
    order->latest = FG_MAX(order->latest, time);
}

static const char *bytes_of(const struct fg_order *order, struct fg_order_entry entry)
{
    return entry.round == BORROWED ? entry.borrowed
                                   : order->rounds[entry.round].items + entry.offset;
}

void fg_order_add(struct fg_order *order, uint64_t time, struct fg_text record)
{
    struct fg_buffer *bytes = &order->rounds[order->current];
    fg_vector_push(&order->queue, (struct fg_order_entry){.time = time,
                                                          .offset = bytes->count,
                                                          .size = (uint32_t)record.length,
                                                          .round = order->current});
    order->latest = FG_MAX(order->latest, time);
    fg_buffer_add(bytes, record);
}

static size_t end_of_run(const struct fg_order_queue *queue, size_t start)
{
    size_t end = FG_MIN(start + 1, queue->count);
    while (end < queue->count && queue->items[end - 1].time <= queue->items[end].time)
        end++;
    return end;
}

/* The queue is a few runs that are each in order, so merging those beats qsort, and is stable. */
static void sort_queue(struct fg_order *order)
{
    while (end_of_run(&order->queue, 0) < order->queue.count) {
        const struct fg_order_queue from = order->queue;
        struct fg_order_queue to = order->spare;
        fg_vector_reserve(&to, from.count);
        for (to.count = 0; to.count < from.count;) {
            size_t left = to.count, middle = end_of_run(&from, left), right = middle,
                   end = end_of_run(&from, middle);
            while (to.count < end) {
                bool takes_left = right == end || (left < middle &&
                                                   from.items[left].time <= from.items[right].time);
                to.items[to.count++] = from.items[takes_left ? left++ : right++];
            }
        }
        order->queue = to;
        order->spare = from;
    }
}

void fg_order_end_round(struct fg_order *order)
{
    sort_queue(order);
    struct fg_order_queue *queue = &order->queue;
    size_t done = 0;
    for (; done < queue->count && queue->items[done].time <= order->safe; done++) {
        struct fg_order_entry record = queue->items[done],
                              ahead = queue->items[FG_MIN(done + 4, queue->count - 1)];
        __builtin_prefetch(bytes_of(order, ahead));
        __builtin_prefetch(bytes_of(order, ahead) + 64);
        order->deliver(order->context, (struct fg_text){bytes_of(order, record), record.size});
    }
    queue->count -= done;
    if (done)
        memmove(queue->items, queue->items + done, queue->count * sizeof *queue->items);
    order->safe = order->latest;
    order->current = !order->current;
    order->rounds[order->current].count = 0;
}

void fg_order_flush(struct fg_order *order)
{
    order->safe = order->latest;
    fg_order_end_round(order);
}

void fg_order_free(struct fg_order *order)
{
    fg_buffer_free(&order->rounds[0]);
    fg_buffer_free(&order->rounds[1]);
    free(order->queue.items);
    free(order->spare.items);
}
