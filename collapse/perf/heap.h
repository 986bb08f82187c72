/* heap.h: the blocks that were allocated and are not freed yet. */
#ifndef FG_PERF_HEAP_H
#define FG_PERF_HEAP_H

#include "collapse/aggregate/aggregator.h"

#include <linux/perf_event.h>

/* The events of fgraph record --alloc. A sample's address is the block's, and its period the size.
 * With the second kind, only what no "free" follows counts. */
#define FG_ALLOC_EVENT "alloc"
#define FG_LIVE_ALLOC_EVENT "alloc-live"
#define FG_FREE_EVENT "free"

/* They pass for a software event that hardly occurs, since perf prints no stacks of a dummy. */
enum { FG_HEAP_EVENT_CONFIG = PERF_COUNT_SW_EMULATION_FAULTS };

struct fg_block;

/* A zeroed heap is empty. */
struct fg_heap {
    struct fg_map places; /* from a process and an address to the index in `blocks`, plus one */
    FG_VECTOR(struct fg_block) blocks;
    size_t freed;
    struct fg_map programs; /* by pid: how many it has begun with exec */
};

void fg_heap_allocate(struct fg_heap *heap, int32_t pid, uint64_t address, uint64_t size,
                      fg_stack_id stack, uint64_t time);
void fg_heap_release(struct fg_heap *heap, int32_t pid, uint64_t address);

/* An exec frees all that the process had. */
void fg_heap_replace_program(struct fg_heap *heap, int32_t pid);

/* Counts the blocks that are left. */
void fg_heap_count(const struct fg_heap *heap, struct fg_aggregator *aggregator);

void fg_heap_free(struct fg_heap *heap);

#endif
