#include "runtime/reuse.h"

#include "base/index.h"
#include "base/memory.h"
#include "base/number.h"

/* Only hot code matters, so a direct-mapped table is enough. */
enum { SLOT_COUNT = 4096, GRANULE = 32 };

struct fg_reuse_slot {
    uint64_t granule, identity, last_sample, settled_at;
};

bool fg_reuse_is_settled(struct fg_reuse *reuse, uint64_t address, uint64_t identity, uint64_t time)
{
    if (!reuse->slots)
        reuse->slots = FG_NEW(struct fg_reuse_slot, SLOT_COUNT);
    uint64_t granule = address / GRANULE;
    struct fg_reuse_slot *slot = &reuse->slots[fg_hash_pair(granule, 0) % SLOT_COUNT];
    if (slot->granule != granule || time > slot->last_sample + FG_SECOND)
        slot->settled_at = 0;
    else if (slot->identity != identity)
        slot->settled_at = fg_now();
    slot->granule = granule;
    slot->identity = identity;
    slot->last_sample = time;
    return time >= slot->settled_at;
}
