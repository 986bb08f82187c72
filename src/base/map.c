#include "base/map.h"

/* Removes the key from the index alone, and returns its row. */
static bool unindex(struct fg_map *map, uint64_t key, uint32_t *row)
{
    struct fg_probe probe = fg_index_probe(&map->index, fg_hash_pair(key, 0));
    while (fg_index_next(&map->index, &probe, row)) {
        if (map->entries.items[*row].key == key) {
            fg_index_remove(&map->index, &probe);
            return true;
        }
    }
    return false;
}

union fg_value fg_map_remove(struct fg_map *map, uint64_t key)
{
    uint32_t row, last_row;
    if (!unindex(map, key, &row))
        return (union fg_value){0};
    union fg_value value = map->entries.items[row].value;
    struct fg_map_entry last = fg_vector_last(&map->entries);
    if (unindex(map, last.key, &last_row)) {
        struct fg_probe probe = fg_index_probe(&map->index, fg_hash_pair(last.key, 0));
        fg_index_insert(&map->index, &probe, row);
        map->entries.items[row] = last;
    }
    map->entries.count--;
    return value;
}
