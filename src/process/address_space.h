/* address_space.h: what is mapped where, in one process or in the kernel. */
#ifndef FG_PROCESS_ADDRESS_SPACE_H
#define FG_PROCESS_ADDRESS_SPACE_H

#include "symbol/dso.h"

struct fg_mapping {
    uint64_t start, end;
    uint64_t bias; /* an address less this is a place in the dso */
    struct fg_dso *dso;
};

/* Mappings in order, without overlap. A zeroed space is empty. */
struct fg_space {
    struct fg_mapping *items;
    size_t count, capacity;
    uint64_t version; /* no other space has had it, nor this one with other mappings; or 0 */
    size_t recent;    /* the last one found */
};

/* The new mapping replaces whatever it overlaps. */
void fg_space_map(struct fg_space *space, struct fg_mapping mapping);

void fg_space_copy(struct fg_space *space, const struct fg_space *from);

/* The result, NULL where nothing is mapped, is good until the space changes. */
const struct fg_mapping *fg_space_find(struct fg_space *space, uint64_t address);

#endif
