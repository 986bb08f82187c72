/* heap.h: the blocks that were allocated and have not been freed. */
#ifndef FG_AGGREGATE_HEAP_H
#define FG_AGGREGATE_HEAP_H

#include "base/map.h"
#include "collapse/aggregate/sums.h"

struct fg_block;

/* A zeroed heap is empty. */
struct fg_heap {
    struct fg_map by_address; /* from a pid and an address to the index in `blocks`, plus one */
    FG_VECTOR(struct fg_block) blocks;
    size_t freed; /* how many of those are waiting to be swept out */
    bool has_had_blocks;
    struct fg_map programs; /* by pid: how often it has called exec */
};

void fg_heap_allocate(struct fg_heap *heap, int32_t pid, uint64_t address, uint64_t size,
                      fg_stack_id stack, uint64_t time);
void fg_heap_release(struct fg_heap *heap, int32_t pid, uint64_t address);

/* An exec frees all of the process's blocks. */
void fg_heap_exec(struct fg_heap *heap, int32_t pid);

/* Counts the blocks that are left. `stacks` maps their stacks' ids, or is NULL. */
void fg_heap_count(const struct fg_heap *heap, struct fg_sums *sums, const fg_stack_id *stacks);

void fg_heap_free(struct fg_heap *heap);

#endif
