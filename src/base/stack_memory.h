/* stack_memory.h: reading another thread's stack without disturbing it. */
#ifndef FG_BASE_STACK_MEMORY_H
#define FG_BASE_STACK_MEMORY_H

#include "base/buffer.h"

/* The mapping that last held a thread's stack pointer. A zeroed one is not known. */
struct fg_stack_mapping {
    uint64_t start, end;
    uint64_t time; /* when it was looked up */
    bool is_private_anonymous;
};

/* Appends at most `limit` bytes from `top` upwards. It stays within the mapping that holds `top`,
 * and reads nothing unless that is private and anonymous: other pages may be shared, or backed by a
 * device or a slow file. `mapping` saves looking it up each time. */
void fg_read_stack(int32_t tid, struct fg_stack_mapping *mapping, uint64_t top, size_t limit,
                   struct fg_buffer *bytes);

#endif
