/* system.h: the library's own system calls, which no other library sees and which leave errno
 * alone.
 *
 * The library works only on x86-64. Elsewhere it is built, but never preloaded. */
#ifndef FG_LIBRARY_SYSTEM_H
#define FG_LIBRARY_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#define EXPORTED __attribute__((visibility("default")))
#define INLINED static inline __attribute__((always_inline, unused))

enum { PAGE = 4096 };

/* Returns a negated errno on failure. The last two arguments suit an anonymous mmap. */
INLINED long system_call(long number, uintptr_t first, uintptr_t second, long third, long fourth)
{
#ifdef __x86_64__
    register long r10 __asm__("r10") = fourth, r8 __asm__("r8") = -1, r9 __asm__("r9") = 0;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(first), "S"(second), "d"(third), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
#else
    (void)number, (void)first, (void)second, (void)third, (void)fourth;
    return -1;
#endif
}

/* Returns zeroed memory, at the hint if that is free; or NULL. */
INLINED void *map_memory(uintptr_t hint, size_t size)
{
    long result =
        system_call(SYS_mmap, hint, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS);
    return result < 0 ? NULL : (void *)result;
}

INLINED void unmap_memory(void *memory, size_t size)
{
    system_call(SYS_munmap, (uintptr_t)memory, size, 0, 0);
}

#endif
