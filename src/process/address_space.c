#include "process/address_space.h"

static size_t first_ending_after(const struct fg_space *space, uint64_t address)
{
    size_t low = 0, high = space->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (space->items[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void fg_space_map(struct fg_space *space, struct fg_mapping mapping)
{
    if (mapping.end <= mapping.start)
        return;
    size_t first = first_ending_after(space, mapping.start), after = first, count = 0;
    while (after < space->count && space->items[after].start < mapping.end)
        after++;
    struct fg_mapping pieces[3];
    if (first < after && space->items[first].start < mapping.start) {
        pieces[count] = space->items[first];
        pieces[count++].end = mapping.start;
    }
    pieces[count++] = mapping;
    if (first < after && space->items[after - 1].end > mapping.end) {
        pieces[count] = space->items[after - 1];
        pieces[count++].start = mapping.end;
    }
    fg_vector_reserve(space, space->count + count);
    memmove(space->items + first + count, space->items + after,
            (space->count - after) * sizeof mapping);
    memcpy(space->items + first, pieces, count * sizeof mapping);
    space->count = space->count - (after - first) + count;
}

void fg_space_copy(struct fg_space *space, const struct fg_space *from)
{
    space->count = 0;
    for (size_t i = 0; i < from->count; i++)
        fg_vector_push(space, from->items[i]);
}

static bool holds(const struct fg_space *space, size_t index, uint64_t address)
{
    return index < space->count && space->items[index].start <= address &&
           address < space->items[index].end;
}

const struct fg_mapping *fg_space_find(struct fg_space *space, uint64_t address)
{
    if (!holds(space, space->recent, address))
        space->recent = first_ending_after(space, address);
    return holds(space, space->recent, address) ? &space->items[space->recent] : NULL;
}
