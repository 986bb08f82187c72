/* blocks.h: counting blocks, and remembering the picked ones until they are freed.
 *
 * The table takes no lock, so a fork or a signal handler may come at any moment. */
#ifndef FG_LIBRARY_BLOCKS_H
#define FG_LIBRARY_BLOCKS_H

#include "record/preload/library/next.h"
#include "record/preload/library/sampler.h"

#include <stdatomic.h>

enum { BUCKET_BITS = 16 };

struct block {
    size_t size;
    uint64_t count; /* 0 if it was not picked */
};

/* How many blocks each bucket has. Most frees need to look at nothing else. */
extern _Atomic uint32_t bucket_sizes[1 << BUCKET_BITS];

INLINED size_t bucket_of(const void *address)
{
    return (uint64_t)(uintptr_t)address * 0x9e3779b97f4a7c15 >> (64 - BUCKET_BITS);
}

/* Fails if there is no memory for it. */
bool blocks_add(const void *address, struct block block);
struct block blocks_remove(const void *address);

INLINED void report_block(const void *address, struct block block)
{
    bool is_untracked = settings.tracks_frees && !blocks_add(address, block);
    report(is_untracked ? FG_PRELOAD_UNTRACKED : 0, address, block.size, block.count);
}

/* Takes what an allocator has returned, which may be NULL. */
INLINED void count_block(void *address, size_t size, const void *caller)
{
    if (!address || thread.is_busy ||
        (thread.last_block == IN_OPERATOR_NEW && is_in_allocator(caller)))
        return;
    thread.last_block = address;
    uint64_t count = sampler_pick(size, caller);
    if (count)
        report_block(address, (struct block){.size = size, .count = count});
}

/* It must come before the free itself, after which another thread may be given the address. */
INLINED struct block count_free(const void *address)
{
    if (!settings.tracks_frees ||
        !atomic_load_explicit(&bucket_sizes[bucket_of(address)], memory_order_relaxed) || !address)
        return (struct block){0};
    struct block block = blocks_remove(address);
    if (block.count)
        report(FG_PRELOAD_FREE, address, 0, 1);
    return block;
}

#endif
