#include "collapse/perf/heap.h"

enum { MIN_WORTH_SWEEPING = 1 << 16 };

struct fg_block {
    uint64_t key, size, time;
    fg_stack_id stack; /* FG_NO_STACK once it is freed */
    uint32_t pid, program;
};

static uint32_t program_of(const struct fg_heap *heap, uint32_t pid)
{
    const union fg_value *count = fg_map_find(&heap->programs, pid);
    return count ? (uint32_t)count->number : 0;
}

void fg_heap_replace_program(struct fg_heap *heap, int32_t pid)
{
    if (heap->blocks.count)
        fg_map_at(&heap->programs, (uint32_t)pid)->number++;
}

static void sweep(struct fg_heap *heap)
{
    fg_map_free(&heap->places);
    size_t kept = 0;
    for (size_t i = 0; i < heap->blocks.count; i++) {
        if (heap->blocks.items[i].stack == FG_NO_STACK)
            continue;
        heap->blocks.items[kept++] = heap->blocks.items[i];
        fg_map_at(&heap->places, heap->blocks.items[i].key)->number = kept;
    }
    heap->blocks.count = kept;
    heap->freed = 0;
}

void fg_heap_release(struct fg_heap *heap, int32_t pid, uint64_t address)
{
    union fg_value *index = fg_map_find(&heap->places, fg_hash_pair((uint32_t)pid, address));
    if (!index || !index->number)
        return;
    heap->blocks.items[index->number - 1].stack = FG_NO_STACK;
    index->number = 0;
    if (++heap->freed > FG_MAX(heap->blocks.count / 2, MIN_WORTH_SWEEPING))
        sweep(heap);
}

/* A block at the same address has been freed, though that went unseen. */
void fg_heap_allocate(struct fg_heap *heap, int32_t pid, uint64_t address, uint64_t size,
                      fg_stack_id stack, uint64_t time)
{
    fg_heap_release(heap, pid, address);
    uint64_t key = fg_hash_pair((uint32_t)pid, address);
    fg_vector_push(&heap->blocks, (struct fg_block){key, size, time, stack, (uint32_t)pid,
                                                    program_of(heap, (uint32_t)pid)});
    fg_map_at(&heap->places, key)->number = heap->blocks.count;
}

void fg_heap_count(const struct fg_heap *heap, struct fg_aggregator *aggregator)
{
    for (size_t i = 0; i < heap->blocks.count; i++) {
        const struct fg_block *block = &heap->blocks.items[i];
        if (block->stack != FG_NO_STACK && block->program == program_of(heap, block->pid))
            fg_aggregator_count(aggregator, block->stack, block->time, block->size);
    }
}

void fg_heap_free(struct fg_heap *heap)
{
    fg_map_free(&heap->places);
    fg_map_free(&heap->programs);
    free(heap->blocks.items);
}
