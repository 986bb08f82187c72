#include "collapse/aggregate/heap.h"

enum { MIN_FREED_TO_SWEEP = 1 << 16 };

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

void fg_heap_exec(struct fg_heap *heap, int32_t pid)
{
    if (heap->blocks.count)
        fg_map_at(&heap->programs, (uint32_t)pid)->number++;
}

static void sweep(struct fg_heap *heap)
{
    fg_map_free(&heap->by_address);
    size_t kept = 0;
    for (size_t i = 0; i < heap->blocks.count; i++) {
        if (heap->blocks.items[i].stack == FG_NO_STACK)
            continue;
        heap->blocks.items[kept++] = heap->blocks.items[i];
        fg_map_at(&heap->by_address, heap->blocks.items[i].key)->number = kept;
    }
    heap->blocks.count = kept;
    heap->freed = 0;
}

void fg_heap_release(struct fg_heap *heap, int32_t pid, uint64_t address)
{
    union fg_value *index = fg_map_find(&heap->by_address, fg_hash_pair((uint32_t)pid, address));
    if (!index || !index->number)
        return;
    heap->blocks.items[index->number - 1].stack = FG_NO_STACK;
    index->number = 0;
    if (++heap->freed > FG_MAX(heap->blocks.count / 2, MIN_FREED_TO_SWEEP))
        sweep(heap);
}

/* If a block with this address is still there, it was freed and that event was missed. */
void fg_heap_allocate(struct fg_heap *heap, int32_t pid, uint64_t address, uint64_t size,
                      fg_stack_id stack, uint64_t time)
{
    fg_heap_release(heap, pid, address);
    heap->has_had_blocks = true;
    uint64_t key = fg_hash_pair((uint32_t)pid, address);
    fg_vector_push(&heap->blocks, (struct fg_block){.key = key,
                                                    .size = size,
                                                    .time = time,
                                                    .stack = stack,
                                                    .pid = (uint32_t)pid,
                                                    .program = program_of(heap, (uint32_t)pid)});
    fg_map_at(&heap->by_address, key)->number = heap->blocks.count;
}

void fg_heap_count(const struct fg_heap *heap, struct fg_sums *sums, const fg_stack_id *stacks)
{
    for (size_t i = 0; i < heap->blocks.count; i++) {
        const struct fg_block *block = &heap->blocks.items[i];
        if (block->stack != FG_NO_STACK && block->program == program_of(heap, block->pid))
            fg_sums_add(sums, stacks ? stacks[block->stack] : block->stack, block->time,
                        block->size, 1);
    }
}

void fg_heap_free(struct fg_heap *heap)
{
    fg_map_free(&heap->by_address);
    fg_map_free(&heap->programs);
    free(heap->blocks.items);
}
