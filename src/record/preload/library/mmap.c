/* mmap.c: mmap and its relatives, which count where the program maps writable memory for itself. */
#include "record/preload/library/next.h"
#include "record/preload/library/regions.h"
#include "record/preload/library/sampler.h"

#include <stdarg.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved names

INLINED void add_mapping(void *address, size_t size, uint64_t count)
{
    regions_add(address, size, count);
    if (count)
        report(FG_PRELOAD_MAPPING, address, size, count);
}

/* It must come before the unmapping, after which another thread may be given the addresses. */
INLINED struct overlap remove_mappings(void *address, size_t size)
{
    if ((uintptr_t)address % PAGE || !size || size > INTPTR_MAX)
        return (struct overlap){0};
    struct overlap overlap = regions_remove(address, size);
    if (overlap.may_be_picked && settings.tracks_frees && sampler_is_on())
        report(FG_PRELOAD_MAPPING | FG_PRELOAD_FREE, address, size, 1);
    return overlap;
}

EXPORTED void *mmap(void *hint, size_t size, int protection, int flags, int file, off_t offset)
{
    const void *caller = __builtin_return_address(0);
    void *address = NEXT(mmap)(hint, size, protection, flags, file, offset);
    if (address == MAP_FAILED)
        return address;
    if (flags & MAP_FIXED)
        remove_mappings(address, size);
    if (flags & MAP_ANONYMOUS && !(flags & (MAP_STACK | MAP_GROWSDOWN)) &&
        protection & PROT_WRITE && !thread.is_busy && !is_in_allocator(caller))
        add_mapping(address, size, sampler_pick(size, caller));
    return address;
}

/* Of two names for one function, a stack shows the one that is not weak. */
EXPORTED void *mmap64(void *hint, size_t size, int protection, int flags, int file, off_t offset)
    __attribute__((weak, alias("mmap")));

EXPORTED int munmap(void *address, size_t size)
{
    remove_mappings(address, size);
    return NEXT(munmap)(address, size);
}

EXPORTED void *mremap(void *old, size_t old_size, size_t size, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    void *wanted = flags & (MREMAP_FIXED | MREMAP_DONTUNMAP) ? va_arg(rest, void *) : NULL;
    va_end(rest);
    struct overlap was = remove_mappings(old, old_size);
    void *address = NEXT(mremap)(old, old_size, size, flags, wanted);
    if (was.is_anonymous && (address == MAP_FAILED || flags & MREMAP_DONTUNMAP))
        add_mapping(old, old_size, settings.tracks_frees ? was.count : 0);
    if (address != MAP_FAILED && flags & MREMAP_FIXED)
        remove_mappings(address, size);
    if (address != MAP_FAILED && was.is_anonymous && !thread.is_busy)
        add_mapping(address, size, sampler_pick(size, __builtin_return_address(0)));
    return address;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
