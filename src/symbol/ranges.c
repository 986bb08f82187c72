#include "symbol/ranges.h"

static int compare_ranges(const void *left, const void *right)
{
    const struct fg_range *a = left, *b = right;
    return a->start != b->start ? FG_COMPARE(a->start, b->start) : FG_COMPARE(a->value, b->value);
}

void fg_ranges_sort(struct fg_ranges *ranges)
{
    for (size_t i = 1; i < ranges->count; i++) {
        if (compare_ranges(&ranges->items[i - 1], &ranges->items[i]) > 0) {
            fg_vector_sort(ranges, compare_ranges);
            return;
        }
    }
}

void fg_ranges_seal(struct fg_ranges *ranges)
{
    uint64_t reach = 0;
    for (size_t i = 0; i < ranges->count; i++)
        ranges->items[i].reach = reach = FG_MAX(reach, ranges->items[i].end);
}

const struct fg_range *fg_ranges_find(const struct fg_ranges *ranges, uint64_t address,
                                      const struct fg_range *previous)
{
    size_t low = 0, high = previous ? (size_t)(previous - ranges->items) : ranges->count;
    while (!previous && low < high) {
        size_t middle = (low + high) / 2;
        if (ranges->items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    while (high-- && ranges->items[high].reach > address) {
        if (ranges->items[high].end > address)
            return &ranges->items[high];
    }
    return NULL;
}
