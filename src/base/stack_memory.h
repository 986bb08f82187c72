/* stack_memory.h: reading another thread's stack without disturbing it. */
#ifndef FG_BASE_STACK_MEMORY_H
#define FG_BASE_STACK_MEMORY_H

#include "base/buffer.h"

struct fg_stack_mapping {
    uint64_t start, end;
    bool is_private_anonymous;
};

/* The writable mappings of the process that was last read, in order. A zeroed list is empty. */
struct fg_stack_mappings {
    struct fg_stack_mapping *items;
    size_t count, capacity;
    int32_t pid;
    uint64_t time; /* when they were listed */
};

/* Appends at most `limit` bytes from `top` upwards. It stays within the mapping that holds `top`,
 * and reads nothing unless that is private and anonymous: other pages may be shared, or backed by a
 * device or a slow file. */
void fg_read_stack(struct fg_stack_mappings *mappings, int32_t pid, int32_t tid, uint64_t top,
                   size_t limit, struct fg_buffer *bytes);

#endif
