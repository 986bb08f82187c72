#include "record/preload/library/blocks.h"

enum { NODES_PER_CHUNK = 1 << 15, MAX_CHUNKS = 1 << 13 };

/* A node never leaves its bucket's list. Once its address is NULL, another block may take it. */
struct node {
    _Atomic(const void *) address;
    struct block block;
    struct node *next;
};

_Atomic uint32_t bucket_sizes[1 << BUCKET_BITS];
static _Atomic(struct node *) buckets[1 << BUCKET_BITS];
static _Atomic(struct node *) chunks[MAX_CHUNKS];
static _Atomic size_t node_count;

static struct node *new_node(void)
{
    size_t index = node_count++;
    if (index / NODES_PER_CHUNK >= MAX_CHUNKS)
        return NULL;
    _Atomic(struct node *) *slot = &chunks[index / NODES_PER_CHUNK];
    if (!*slot) {
        struct node *none = NULL, *chunk = map_memory(0, NODES_PER_CHUNK * sizeof *chunk);
        if (!chunk)
            return NULL;
        if (!atomic_compare_exchange_strong(slot, &none, chunk))
            unmap_memory(chunk, NODES_PER_CHUNK * sizeof *chunk);
    }
    return *slot + index % NODES_PER_CHUNK;
}

/* No other thread can look for the address before its allocation has returned. */
bool blocks_add(const void *address, struct block block)
{
    size_t bucket = bucket_of(address);
    struct node *node = buckets[bucket];
    for (; node; node = node->next) {
        const void *none = NULL;
        if (!node->address && atomic_compare_exchange_strong(&node->address, &none, address))
            break;
    }
    if (!node) {
        if (!(node = new_node()))
            return false;
        node->address = address;
        node->next = buckets[bucket];
        while (!atomic_compare_exchange_weak(&buckets[bucket], &node->next, node))
            continue;
    }
    node->block = block;
    bucket_sizes[bucket]++;
    return true;
}

struct block blocks_remove(const void *address)
{
    size_t bucket = bucket_of(address);
    for (struct node *node = buckets[bucket]; node; node = node->next) {
        if (node->address != address)
            continue;
        struct block block = node->block;
        node->address = NULL;
        bucket_sizes[bucket]--;
        return block;
    }
    return (struct block){0};
}
