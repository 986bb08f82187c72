/* malloc.c: malloc and its relatives. Each calls the next definition, and counts the result. */
#include "record/preload/library/blocks.h"
#include "record/preload/library/next.h"

/* libc's headers would name the parameters differently. */
EXPORTED void *malloc(size_t size);
EXPORTED void *calloc(size_t count, size_t size);
EXPORTED void *realloc(void *old, size_t size);
EXPORTED void *aligned_alloc(size_t alignment, size_t size);
EXPORTED void *memalign(size_t alignment, size_t size);
EXPORTED void *valloc(size_t size);
EXPORTED void *pvalloc(size_t size);
EXPORTED int posix_memalign(void **result, size_t alignment, size_t size);
EXPORTED void free(void *block);

/* Defines `result`. What the allocator calls meanwhile, as calloc may call malloc, is not counted.
 */
#define FORWARD(type, result, name, ...)                                                           \
    __typeof__(&(name)) next = NEXT(name);                                                         \
    bool was_busy = thread.is_busy;                                                                \
    thread.is_busy = true;                                                                         \
    type result = next ? next(__VA_ARGS__) : 0;                                                    \
    thread.is_busy = was_busy

#define ALLOCATE(size, name, ...)                                                                  \
    FORWARD(void *, block, name, __VA_ARGS__);                                                     \
    count_block(block, size, __builtin_return_address(0));                                         \
    return block

void *malloc(size_t size)
{
    ALLOCATE(size, malloc, size);
}

void *calloc(size_t count, size_t size)
{
    ALLOCATE(count * size, calloc, count, size);
}

void *aligned_alloc(size_t alignment, size_t size)
{
    ALLOCATE(size, aligned_alloc, alignment, size);
}

void *memalign(size_t alignment, size_t size)
{
    ALLOCATE(size, memalign, alignment, size);
}

void *valloc(size_t size)
{
    ALLOCATE(size, valloc, size);
}

void *pvalloc(size_t size)
{
    ALLOCATE(size, pvalloc, size);
}

int posix_memalign(void **result, size_t alignment, size_t size)
{
    FORWARD(int, failure, posix_memalign, result, alignment, size);
    if (!failure)
        count_block(*result, size, __builtin_return_address(0));
    return failure;
}

/* If it fails, the old block's free has been reported already, so the block is reported again. */
void *realloc(void *old, size_t size)
{
    struct block was = count_free(old);
    FORWARD(void *, block, realloc, old, size);
    if (!block && size && was.count)
        report_block(old, was);
    count_block(block, size, __builtin_return_address(0));
    return block;
}

void free(void *block)
{
    void (*next)(void *) = NEXT(free);
    count_free(block);
    if (next)
        next(block);
}
