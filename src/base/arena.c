#include "base/arena.h"

#include "base/memory.h"

enum { MIN_BLOCK_SIZE = 512, MAX_BLOCK_SIZE = 64 * 1024, ALIGNMENT = 8 };

struct fg_arena_block {
    struct fg_arena_block *previous;
    _Alignas(ALIGNMENT) char bytes[];
};

void *fg_arena_allocate(struct fg_arena *arena, size_t size)
{
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->block || size > arena->size - arena->used) {
        size_t room = FG_MAX(size, FG_MIN(2 * arena->size + MIN_BLOCK_SIZE, MAX_BLOCK_SIZE));
        struct fg_arena_block *block = fg_allocated(malloc(sizeof *block + room));
        block->previous = arena->block;
        *arena = (struct fg_arena){.block = block, .size = room};
    }
    arena->used += size;
    return arena->block->bytes + arena->used - size;
}

struct fg_text fg_arena_copy(struct fg_arena *arena, struct fg_text text)
{
    char *copy = fg_arena_allocate(arena, text.length + 1);
    if (text.length)
        memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    return (struct fg_text){copy, text.length};
}

void fg_arena_free(struct fg_arena *arena)
{
    while (arena->block) {
        struct fg_arena_block *previous = arena->block->previous;
        free(arena->block);
        arena->block = previous;
    }
    *arena = (struct fg_arena){0};
}
