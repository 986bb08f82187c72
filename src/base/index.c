#include "base/index.h"

#include "base/memory.h"

static void insert_slot(struct fg_index *index, struct fg_index_slot slot)
{
    size_t position = slot.hash & index->mask;
    while (index->slots[position].row_plus_one)
        position = (position + 1) & index->mask;
    index->slots[position] = slot;
}

static void grow(struct fg_index *index)
{
    struct fg_index old = *index;
    size_t size = old.slots ? (old.mask + 1) * 2 : 64;
    /* calloc would leave the pages to fault twice: when they are probed, and when they are written.
     */
    index->slots =
        memset(fg_reallocate(NULL, size, sizeof *index->slots), 0, size * sizeof *index->slots);
    index->mask = size - 1;
    for (size_t i = 0; old.slots && i <= old.mask; i++) {
        if (old.slots[i].row_plus_one)
            insert_slot(index, old.slots[i]);
    }
    free(old.slots);
}

void fg_index_insert(struct fg_index *index, const struct fg_probe *probe, size_t row)
{
    if (row >= UINT32_MAX - 1)
        fg_memory_exhausted();
    if (index->count >= index->mask / 2)
        grow(index);
    insert_slot(index, (struct fg_index_slot){probe->hash, (uint32_t)row + 1});
    index->count++;
}

/* Reinserts the following slots, up to the next empty one, so that no search ends early. */
void fg_index_remove(struct fg_index *index, const struct fg_probe *probe)
{
    index->slots[(probe->position - 1) & index->mask] = (struct fg_index_slot){0};
    index->count--;
    for (size_t at = probe->position; index->slots[at].row_plus_one; at = (at + 1) & index->mask) {
        struct fg_index_slot slot = index->slots[at];
        index->slots[at] = (struct fg_index_slot){0};
        insert_slot(index, slot);
    }
}

void fg_index_free(struct fg_index *index)
{
    free(index->slots);
    *index = (struct fg_index){0};
}
