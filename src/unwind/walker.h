/* walker.h: from a thread's registers and a copy of its stack to its callers. */
#ifndef FG_UNWIND_WALKER_H
#define FG_UNWIND_WALKER_H

#include "process/address_space.h"
#include "unwind/cfi.h"

/* From the leaf out. Each address but the first is looked up one byte before itself, within the
 * call; so one that is no return address is stored plus one. */
struct fg_addresses {
    uint64_t *items;
    size_t count, capacity;
};

/* Ends a stack that could not be followed to its root. No code can have this address. */
#define FG_CUT_ADDRESS ((uint64_t)INT64_MAX)

struct fg_unwinder {
    const struct fg_arch *arch;
    struct fg_dsos *dsos;
};

struct fg_snapshot {
    struct fg_space *space;
    struct fg_registers registers;
    struct fg_stack_copy stack;
    /* What the kernel found by frame pointer, from the program counter on. It may be empty. */
    const uint64_t *walked;
    size_t walked_count;
};

/* Appends the thread's frames, and FG_CUT_ADDRESS if they do not reach the root. */
void fg_unwind(struct fg_unwinder *unwinder, const struct fg_snapshot *snapshot,
               struct fg_addresses *addresses);

/* Returns NULL where there is no code at all. */
const struct fg_cfi_row *fg_unwinder_rule(struct fg_unwinder *unwinder, struct fg_space *space,
                                          uint64_t address);

#endif
