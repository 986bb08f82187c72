/* address_space.h: what code is mapped where, in one process or in the kernel.
 *
 * The mappings are a balanced tree whose nodes are shared and copied on write. So a fork costs
 * nothing, and a child takes memory only for what it changes. */
#ifndef FG_PROCESS_ADDRESS_SPACE_H
#define FG_PROCESS_ADDRESS_SPACE_H

#include "symbol/dso.h"

struct fg_mapping {
    uint64_t start, end;
    uint64_t bias;      /* an address minus this is an offset in the DSO */
    struct fg_dso *dso; /* NULL for anonymous code, which belongs to the process's JIT */
};

enum { FG_RECENT_MAPPINGS = 64 };

/* A zeroed address space is empty. */
struct fg_address_space {
    struct fg_mapping_node *root;
    const struct fg_mapping *recent[FG_RECENT_MAPPINGS]; /* a direct-mapped cache of lookups */
};

/* The new mapping replaces whatever it overlaps. */
void fg_address_space_map(struct fg_address_space *space, struct fg_mapping mapping);

/* Replaces the mappings by those of `from`, which may be the same. */
void fg_address_space_copy(struct fg_address_space *space, const struct fg_address_space *from);

void fg_address_space_clear(struct fg_address_space *space);

/* Returns the first mapping that ends above the address, or NULL. */
const struct fg_mapping *fg_address_space_next(const struct fg_address_space *space,
                                               uint64_t address);

/* fg_address_space_find, without the cache. */
const struct fg_mapping *fg_address_space_search(const struct fg_address_space *space,
                                                 uint64_t address);

/* Returns NULL where nothing is mapped. The result is valid until the address space changes. */
static inline const struct fg_mapping *fg_address_space_find(struct fg_address_space *space,
                                                             uint64_t address)
{
    const struct fg_mapping **recent = &space->recent[(address >> 18) % FG_RECENT_MAPPINGS];
    if (!*recent || address < (*recent)->start || address >= (*recent)->end)
        *recent = fg_address_space_search(space, address);
    return *recent;
}

#endif
