#include "collapse/aggregate/heap.h"

#include "base/number.h"
#include "process/processes.h"

enum { MIN_FREED_TO_SWEEP = 1 << 16, MIN_PAGE_SIZE = 4096 };

/* A block or a mapping, which stands for `count` of its size. */
struct fg_block {
    uint64_t address, size, time;
    fg_stack_id stack; /* FG_NO_STACK once it is freed */
    uint32_t count, owner;
    int32_t tid;
};

struct fg_heap_owner {
    uint64_t bytes; /* its share of the live level */
    size_t block_count;
    bool has_exited, was_replaced;
    FG_VECTOR(struct fg_block) mappings; /* by address, and none overlaps another */
};

static uint64_t bytes_of(const struct fg_block *block)
{
    return block->size * block->count;
}

static uint64_t saturated_sum(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

static uint64_t end_of(const struct fg_block *mapping)
{
    return saturated_sum(mapping->address, mapping->size);
}

static bool is_live(const struct fg_heap *heap, const struct fg_block *block)
{
    return block->stack != FG_NO_STACK && !heap->owners.items[block->owner].was_replaced;
}

static struct fg_heap_owner *find_owner(const struct fg_heap *heap, int32_t pid)
{
    const union fg_value *index = fg_map_find(&heap->by_pid, (uint32_t)pid);
    return index ? &heap->owners.items[index->number - 1] : NULL;
}

static uint64_t key_of(const struct fg_heap *heap, const struct fg_heap_owner *owner,
                       uint64_t address)
{
    return fg_hash_pair((uint64_t)(owner - heap->owners.items), address);
}

static void sweep_if_due(struct fg_heap *heap)
{
    if (heap->freed <= FG_MAX(heap->blocks.count / 2, MIN_FREED_TO_SWEEP))
        return;
    fg_map_free(&heap->by_address);
    size_t kept = 0;
    for (size_t i = 0; i < heap->blocks.count; i++) {
        struct fg_block block = heap->blocks.items[i];
        if (!is_live(heap, &block))
            continue;
        heap->blocks.items[kept++] = block;
        fg_map_at(&heap->by_address, fg_hash_pair(block.owner, block.address))->number = kept;
    }
    heap->blocks.count = kept;
    heap->freed = 0;
}

static void release_block(struct fg_heap *heap, struct fg_heap_owner *owner, uint64_t address)
{
    union fg_value *index = fg_map_find(&heap->by_address, key_of(heap, owner, address));
    if (!index || !index->number)
        return;
    struct fg_block *block = &heap->blocks.items[index->number - 1];
    block->stack = FG_NO_STACK;
    index->number = 0;
    owner->bytes -= bytes_of(block);
    owner->block_count--;
    heap->freed++;
    sweep_if_due(heap);
}

/* Replaces the mappings from `first` up to `last` with the given ones. */
static void replace_mappings(struct fg_heap_owner *owner, size_t first, size_t last,
                             const struct fg_block *added, size_t count)
{
    size_t after = owner->mappings.count - last;
    fg_vector_reserve(&owner->mappings, first + count + after + 1);
    struct fg_block *mappings = owner->mappings.items;
    for (size_t i = first; i < last; i++)
        owner->bytes -= bytes_of(&mappings[i]);
    memmove(mappings + first + count, mappings + last, after * sizeof *mappings);
    for (size_t i = 0; i < count; i++) {
        mappings[first + i] = added[i];
        owner->bytes += bytes_of(&added[i]);
    }
    owner->mappings.count = first + count + after;
}

/* Cuts whole pages out of the mappings, and puts `added` in their place unless it is NULL. */
static void remap(struct fg_heap_owner *owner, uint64_t start, uint64_t length,
                  const struct fg_block *added)
{
    uint64_t end = saturated_sum(start, saturated_sum(length, -length % MIN_PAGE_SIZE));
    const struct fg_block *mappings = owner->mappings.items;
    size_t first = 0, last = owner->mappings.count;
    while (first < last) {
        size_t middle = (first + last) / 2;
        if (end_of(&mappings[middle]) <= start)
            first = middle + 1;
        else
            last = middle;
    }
    while (last < owner->mappings.count && mappings[last].address < end)
        last++;
    struct fg_block pieces[3];
    size_t count = 0;
    if (first < last && mappings[first].address < start) {
        pieces[count] = mappings[first];
        pieces[count++].size = start - mappings[first].address;
    }
    if (added)
        pieces[count++] = *added;
    if (first < last && end_of(&mappings[last - 1]) > end) {
        pieces[count] = mappings[last - 1];
        pieces[count].address = end;
        pieces[count++].size = end_of(&mappings[last - 1]) - end;
    }
    replace_mappings(owner, first, last, pieces, count);
}

static uint64_t share_of(const struct fg_heap_owner *owner)
{
    return owner->has_exited || owner->was_replaced ? 0 : owner->bytes;
}

static void update_level(struct fg_heap *heap, uint64_t time, uint64_t old_share,
                         const struct fg_heap_owner *owner)
{
    if (time != FG_NO_TIME && share_of(owner) != old_share)
        fg_levels_set(&heap->levels, time, heap->levels.bytes - old_share + share_of(owner));
}

/* If a block with this address is still there, it was freed and that event was missed. */
void fg_heap_allocate(struct fg_heap *heap, struct fg_sums *sums, const struct fg_event *event,
                      fg_stack_id stack)
{
    heap->has_had_blocks = true;
    union fg_value *index = fg_map_at(&heap->by_pid, (uint32_t)event->pid);
    if (!index->number) {
        fg_vector_push(&heap->owners, (struct fg_heap_owner){0});
        index->number = heap->owners.count;
    }
    struct fg_heap_owner *owner = &heap->owners.items[index->number - 1];
    uint64_t old_share = share_of(owner);
    struct fg_block block = {.address = event->address,
                             .size = event->weight / event->count,
                             .time = fg_sums_see_event(sums, event),
                             .stack = stack,
                             .tid = event->tid,
                             .count = (uint32_t)event->count,
                             .owner = (uint32_t)index->number - 1};
    owner->has_exited = false; /* lost records can hide a thread */
    if (event->traits & FG_IS_MAPPING) {
        remap(owner, block.address, block.size, &block);
    } else {
        release_block(heap, owner, block.address);
        fg_vector_push(&heap->blocks, block);
        fg_map_at(&heap->by_address, key_of(heap, owner, block.address))->number =
            heap->blocks.count;
        owner->bytes += bytes_of(&block);
        owner->block_count++;
    }
    update_level(heap, block.time, old_share, owner);
}

static void replace_program(struct fg_heap *heap, struct fg_heap_owner *owner)
{
    owner->was_replaced = true;
    free(owner->mappings.items);
    owner->mappings.items = NULL;
    owner->mappings.count = owner->mappings.capacity = 0;
    heap->freed += owner->block_count;
    sweep_if_due(heap);
}

void fg_heap_take(struct fg_heap *heap, struct fg_sums *sums, const struct fg_event *event)
{
    struct fg_heap_owner *owner = heap->has_had_blocks ? find_owner(heap, event->pid) : NULL;
    if (!owner)
        return;
    uint64_t old_share = share_of(owner);
    bool reuses_pid = fg_event_starts_process(event);
    if (event->kind == FG_EVENT_FREE && event->traits & FG_IS_MAPPING)
        remap(owner, event->address, event->weight, NULL);
    else if (event->kind == FG_EVENT_FREE)
        release_block(heap, owner, event->address);
    else if (event->kind == FG_EVENT_EXEC)
        replace_program(heap, owner);
    else if (reuses_pid || event->ends_process)
        owner->has_exited = true;
    else
        return;
    if (reuses_pid || event->kind == FG_EVENT_EXEC)
        fg_map_remove(&heap->by_pid, (uint32_t)event->pid);
    update_level(heap, fg_sums_see_event(sums, event), old_share, owner);
}

static void count_blocks(const struct fg_heap *heap, const struct fg_block *blocks, size_t count,
                         struct fg_sums *sums, const fg_stack_id *stacks)
{
    for (size_t i = 0; i < count; i++) {
        const struct fg_block *block = &blocks[i];
        if (is_live(heap, block))
            fg_sums_add(sums, stacks ? stacks[block->stack] : block->stack, block->tid, block->time,
                        bytes_of(block), block->count);
    }
}

void fg_heap_count(const struct fg_heap *heap, struct fg_sums *sums, const fg_stack_id *stacks)
{
    if (!heap->has_had_blocks)
        return;
    count_blocks(heap, heap->blocks.items, heap->blocks.count, sums, stacks);
    for (size_t i = 0; i < heap->owners.count; i++) {
        const struct fg_heap_owner *owner = &heap->owners.items[i];
        count_blocks(heap, owner->mappings.items, owner->mappings.count, sums, stacks);
    }
    fg_levels_export(&heap->levels, sums->end - sums->start, sums->profile);
    fg_profile_add_fact(sums->profile, "peak", "%s",
                        fg_number_bytes((double)heap->levels.peak).text);
}

void fg_heap_free(struct fg_heap *heap)
{
    for (size_t i = 0; i < heap->owners.count; i++)
        free(heap->owners.items[i].mappings.items);
    free(heap->owners.items);
    fg_map_free(&heap->by_address);
    fg_map_free(&heap->by_pid);
    free(heap->blocks.items);
    fg_levels_free(&heap->levels);
}
