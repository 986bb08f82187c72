/* index.h: finds rows of the caller's table by hash. The caller compares the keys:
 *
 *     struct fg_probe probe = fg_index_probe(&index, hash);
 *     for (uint32_t row; fg_index_next(&index, &probe, &row);)
 *         if (matches(row))
 *             return row;
 *     fg_index_insert(&index, &probe, new_row);
 */
#ifndef FG_INDEX_H
#define FG_INDEX_H

#include "base/text.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct fg_index_slot {
    uint32_t hash;
    uint32_t row_plus_one; /* 0 in an empty slot */
};

/* A zeroed index is empty. */
struct fg_index {
    struct fg_index_slot *slots;
    size_t mask, count;
};

struct fg_probe {
    uint32_t hash;
    size_t position;
};

static inline uint64_t fg_hash_text(struct fg_text text)
{
    return XXH3_64bits(text.data, text.length);
}

static inline uint64_t fg_hash_pair(uint64_t first, uint64_t second)
{
    const uint64_t pair[] = {first, second};
    return XXH3_64bits(pair, sizeof pair);
}

static inline struct fg_probe fg_index_probe(const struct fg_index *index, uint64_t hash)
{
    return (struct fg_probe){(uint32_t)hash, (uint32_t)hash & index->mask};
}

/* Yields the next row that was inserted with the probe's hash. */
static inline bool fg_index_next(const struct fg_index *index, struct fg_probe *probe,
                                 uint32_t *row)
{
    while (index->slots && index->slots[probe->position].row_plus_one) {
        struct fg_index_slot slot = index->slots[probe->position];
        probe->position = (probe->position + 1) & index->mask;
        if (slot.hash == probe->hash) {
            *row = slot.row_plus_one - 1;
            return true;
        }
    }
    return false;
}

/* Adds a row under the probe's hash. */
void fg_index_insert(struct fg_index *index, const struct fg_probe *probe, size_t row);

/* Removes the row that fg_index_next last yielded for the probe. */
void fg_index_remove(struct fg_index *index, const struct fg_probe *probe);

void fg_index_free(struct fg_index *index);

#endif
