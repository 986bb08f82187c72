/* memory.h: allocation that does not return failure. */
#ifndef FG_MEMORY_H
#define FG_MEMORY_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define FG_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define FG_MIN(a, b) ((a) < (b) ? (a) : (b))
#define FG_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Callers do not recover from a failed allocation. `handler` is called instead, on any thread, and
 * must not return. Without one the program aborts. */
void fg_memory_on_exhaustion(void (*handler)(void));
_Noreturn void fg_memory_exhausted(void);

/* Whether `size` more bytes could be allocated now, under ulimit -v and -d and strict overcommit.
 * Code that must not lose its work asks this, and stops growing in time. */
bool fg_memory_has_room(size_t size);

/* Returns `pointer`, a library's fresh allocation, which is then known not to be NULL. */
void *fg_allocated(void *pointer) __attribute__((returns_nonnull));

/* Allocates `count` zeroed items. */
void *fg_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *fg_reallocate(void *items, size_t count, size_t size) __attribute__((returns_nonnull));
char *fg_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
char *fg_format_list(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0), returns_nonnull));

#define FG_NEW(type, count) ((type *)fg_allocate(count, sizeof(type)))

#endif
