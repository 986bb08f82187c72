#include "record/perf_events/syscall.h"

#include "base/files.h"

#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

struct perf_event_attr fg_perf_attr(uint32_t type, uint64_t config)
{
    return (struct perf_event_attr){
        .type = type,
        .size = sizeof(struct perf_event_attr),
        .config = config,
        .disabled = true,
        .exclude_kernel = true,
        .exclude_callchain_kernel = true,
        .use_clockid = true,
        .clockid = CLOCK_MONOTONIC,
    };
}

int fg_perf_event_open_in(const struct perf_event_attr *attr, int32_t pid, int32_t cpu, int leader,
                          unsigned long flags)
{
    struct perf_event_attr copy = *attr; /* which the kernel may write to */
    return (int)syscall(SYS_perf_event_open, &copy, pid, cpu, leader, flags | PERF_FLAG_FD_CLOEXEC);
}

int fg_perf_event_open(const struct perf_event_attr *attr, int32_t pid, int32_t cpu,
                       unsigned long flags)
{
    return fg_perf_event_open_in(attr, pid, cpu, -1, flags);
}

bool fg_reading_take(int event, struct fg_reading *reading)
{
    *reading = (struct fg_reading){0};
    return read(event, reading, sizeof *reading) > 0;
}

bool fg_perf_event_is_accepted(const struct perf_event_attr *attr)
{
    int descriptor = fg_perf_event_open(attr, 0, -1, 0);
    fg_close(descriptor);
    return descriptor >= 0;
}

long fg_perf_setting(const char *name)
{
    struct fg_buffer buffer = {0};
    long value =
        strtol(fg_proc_read(&buffer, "/proc/sys/kernel/perf_event_%s", name).data, NULL, 10);
    fg_buffer_free(&buffer);
    return value;
}
