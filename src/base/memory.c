#include "base/memory.h"

#include <stdio.h>
#include <sys/mman.h>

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

void *fg_allocate(size_t count, size_t size)
{
    return fg_allocated(calloc(count ? count : 1, size));
}

void *fg_reallocate(void *items, size_t count, size_t size)
{
    return fg_allocated(reallocarray(items, count ? count : 1, size));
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
