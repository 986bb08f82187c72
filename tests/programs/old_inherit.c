/* old_inherit.c: a library to preload, which refuses PERF_SAMPLE_READ in an inherited event, as
 * Linux did before 6.12. */
#include <dlfcn.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <sys/syscall.h>

long syscall(long number, ...)
{
    va_list list;
    va_start(list, number);
    const struct perf_event_attr *attr = va_arg(list, void *);
    long rest[5];
    for (int i = 0; i < 5; i++)
        rest[i] = va_arg(list, long);
    va_end(list);
    if (number == SYS_perf_event_open && attr->inherit && attr->sample_type & PERF_SAMPLE_READ) {
        errno = EINVAL;
        return -1;
    }
    long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall");
    return real(number, attr, rest[0], rest[1], rest[2], rest[3], rest[4]);
}
