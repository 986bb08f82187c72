/* arena.h: many small allocations that never move and are freed together. */
#ifndef FG_ARENA_H
#define FG_ARENA_H

#include "base/text.h"

/* A zeroed arena is empty. */
struct fg_arena {
    struct fg_arena_block *block;
    size_t used, size;
};

/* Returns uninitialised memory, aligned for pointers and 64-bit numbers. */
void *fg_arena_allocate(struct fg_arena *arena, size_t size);

/* The copy is followed by a NUL, so that it can serve as a C string too. */
struct fg_text fg_arena_copy(struct fg_arena *arena, struct fg_text text);

void fg_arena_free(struct fg_arena *arena);

#endif
