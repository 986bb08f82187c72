/* heap.h: the blocks and mappings that were allocated and have not been freed. */
#ifndef FG_AGGREGATE_HEAP_H
#define FG_AGGREGATE_HEAP_H

#include "base/map.h"
#include "collapse/aggregate/levels.h"
#include "collapse/aggregate/sums.h"

struct fg_block;
struct fg_heap_owner;

/* A zeroed heap is empty. */
struct fg_heap {
    struct fg_map by_address; /* from an owner and an address to the index in `blocks`, plus one */
    FG_VECTOR(struct fg_block) blocks;
    size_t freed; /* how many of those are waiting to be swept out */
    bool has_had_blocks;
    FG_VECTOR(struct fg_heap_owner) owners; /* one for each program of a process that allocated */
    struct fg_map by_pid;                   /* to the index of its present owner, plus one */
    struct fg_levels levels;
};

/* Takes an FG_EVENT_ALLOC. */
void fg_heap_allocate(struct fg_heap *heap, struct fg_sums *sums, const struct fg_event *event,
                      fg_stack_id stack);

/* Takes any event that is not a sample. An exec frees all of the process's blocks. An exit takes
 * them out of the live level, but they still count as never freed. */
void fg_heap_take(struct fg_heap *heap, struct fg_sums *sums, const struct fg_event *event);

/* Counts the blocks that are left, and gives the profile its levels and its peak. `stacks` maps the
 * blocks' stacks' ids, or is NULL. */
void fg_heap_count(const struct fg_heap *heap, struct fg_sums *sums, const fg_stack_id *stacks);

void fg_heap_free(struct fg_heap *heap);

#endif
