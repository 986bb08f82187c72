#include "process/maps.h"

void fg_maps_read(struct fg_maps *maps, int32_t pid)
{
    struct fg_text text = fg_proc_read_maps(&maps->text, pid);
    maps->pid = pid;
    maps->count = 0;
    for (struct fg_proc_mapping mapping; fg_proc_next_any_mapping(&text, &mapping);)
        fg_vector_push(maps, mapping);
}

void fg_maps_free(struct fg_maps *maps)
{
    fg_buffer_free(&maps->text);
    free(maps->items);
}

static int compare_with_mapping(const void *key, const void *item)
{
    uint64_t address = *(const uint64_t *)key;
    const struct fg_proc_mapping *mapping = item;
    return address < mapping->start ? -1 : address >= mapping->end;
}

const struct fg_proc_mapping *fg_maps_find(const struct fg_maps *maps, uint64_t address)
{
    return maps->count ? bsearch(&address, maps->items, maps->count, sizeof *maps->items,
                                 compare_with_mapping)
                       : NULL;
}
