#include "record/preload/library/regions.h"

#include <stdatomic.h>

enum { MAX_REGIONS = 4096 };

/* A thread claims one by its start, and it overlaps nothing until it has an end too. */
struct region {
    _Atomic uintptr_t start, end;
    _Atomic uint64_t count;
};

static struct region regions[MAX_REGIONS];
static _Atomic size_t used; /* none from here on has ever been claimed */
static atomic_bool has_dropped_picked;

static uintptr_t end_of(const void *address, size_t size)
{
    return ((uintptr_t)address + size + PAGE - 1) / PAGE * PAGE;
}

static void add(uintptr_t start, uintptr_t end, uint64_t count)
{
    for (size_t i = 0; i < MAX_REGIONS; i++) {
        uintptr_t none = 0;
        if (regions[i].start || !atomic_compare_exchange_strong(&regions[i].start, &none, start))
            continue;
        for (size_t seen = used; seen <= i && !atomic_compare_exchange_weak(&used, &seen, i + 1);)
            continue;
        regions[i].count = count;
        regions[i].end = end;
        return;
    }
    if (count)
        has_dropped_picked = true;
}

void regions_add(const void *address, size_t size, uint64_t count)
{
    add((uintptr_t)address, end_of(address, size), count);
}

/* Clearing the end gives one thread the region. Another that unmaps a different part of it
 * meanwhile would miss it, so while any is being cut, every range may be a picked one. */
struct overlap regions_remove(const void *address, size_t size)
{
    static _Atomic uint64_t cuts_begun, cuts_ended;
    uint64_t others_ended = cuts_ended, own_cuts = 0;
    uintptr_t from = (uintptr_t)address, to = end_of(address, size);
    struct overlap overlap = {0};
    for (struct region *region = regions; region < regions + used; region++) {
        uintptr_t end = region->end, start = region->start;
        if (end <= from || start >= to)
            continue;
        uint64_t count = region->count;
        overlap.is_anonymous = true;
        overlap.count = count ? count : overlap.count;
        bool is_cut = start < from || end > to;
        cuts_begun += is_cut;
        if (atomic_compare_exchange_strong(&region->end, &end, 0)) {
            region->start = 0;
            if (start < from)
                add(start, from, count);
            if (end > to)
                add(to, end, count);
        }
        cuts_ended += is_cut;
        own_cuts += is_cut;
    }
    overlap.may_be_picked =
        overlap.count || has_dropped_picked || cuts_begun != others_ended + own_cuts;
    return overlap;
}
