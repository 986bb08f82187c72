/* map.h: a table from 64-bit numbers to 64-bit numbers or pointers. */
#ifndef FG_MAP_H
#define FG_MAP_H

#include "base/index.h"
#include "base/vector.h"

union fg_value {
    uint64_t number;
    void *pointer;
};

struct fg_map_entry {
    uint64_t key;
    union fg_value value;
};

/* A zeroed map is empty. The entries are in the order in which they were added, until one is
 * removed. */
struct fg_map {
    FG_VECTOR(struct fg_map_entry) entries;
    struct fg_index index;
};

/* Returns the key's value, valid until the map next grows, or NULL. */
static inline union fg_value *fg_map_find(const struct fg_map *map, uint64_t key)
{
    struct fg_probe probe = fg_index_probe(&map->index, fg_hash_pair(key, 0));
    for (uint32_t row; fg_index_next(&map->index, &probe, &row);) {
        if (map->entries.items[row].key == key)
            return &map->entries.items[row].value;
    }
    return NULL;
}

/* Like fg_map_find, but adds a missing key with a value of zero. */
static inline union fg_value *fg_map_at(struct fg_map *map, uint64_t key)
{
    union fg_value *value = fg_map_find(map, key);
    if (value)
        return value;
    struct fg_probe probe = fg_index_probe(&map->index, fg_hash_pair(key, 0));
    fg_index_insert(&map->index, &probe, map->entries.count);
    fg_vector_push(&map->entries, (struct fg_map_entry){.key = key});
    return &fg_vector_last(&map->entries).value;
}

/* Returns the value that the key had, or zero. The last entry takes its place. */
union fg_value fg_map_remove(struct fg_map *map, uint64_t key);

static inline void fg_map_free(struct fg_map *map)
{
    free(map->entries.items);
    fg_index_free(&map->index);
    *map = (struct fg_map){0};
}

#endif
