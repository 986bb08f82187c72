#include "base/memory.h"

#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static void (*exhaustion_handler)(void);

void fg_memory_on_exhaustion(void (*handler)(void))
{
    exhaustion_handler = handler;
}

void fg_memory_exhausted(void)
{
    if (exhaustion_handler)
        exhaustion_handler();
    abort();
}

bool fg_memory_has_room(size_t size)
{
    void *trial = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return trial != MAP_FAILED && munmap(trial, size) == 0;
}

void *fg_allocated(void *pointer)
{
    if (!pointer)
        fg_memory_exhausted();
    return pointer;
}

/* Large tables are filled quickly and then read at random, so with small pages, faults and TLB
 * misses take a sixth of a run. The advice covers the whole mapping, so that realloc can still move
 * it. */
static void *with_huge_pages(void *items, size_t size)
{
    enum { HUGE_PAGE_SIZE = 2 << 20 };
    if (size >= HUGE_PAGE_SIZE) {
        size_t lead = (uintptr_t)items % (size_t)getpagesize();
        madvise((char *)items - lead, lead + malloc_usable_size(items), MADV_HUGEPAGE);
    }
    return items;
}

void *fg_allocate(size_t count, size_t size)
{
    return with_huge_pages(fg_allocated(calloc(count ? count : 1, size)), count * size);
}

void *fg_reallocate(void *items, size_t count, size_t size)
{
    return with_huge_pages(fg_allocated(reallocarray(items, count ? count : 1, size)),
                           count * size);
}

char *fg_format_list(const char *format, va_list arguments)
{
    char *text;
    return fg_allocated(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *fg_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = fg_format_list(format, arguments);
    va_end(arguments);
    return text;
}
