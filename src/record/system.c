#include "record/system.h"

#include "base/files.h"
#include "base/number.h"

#include <dirent.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

enum { MAX_RANGE = 1 << 16 };

bool fg_ids_parse(struct fg_text list, struct fg_ids *ids)
{
    do {
        struct fg_text range = fg_text_trim(fg_text_take_until(&list, ','));
        bool has_end = fg_text_first(range, '-');
        uint64_t first, last;
        if (!fg_text_to_decimal(fg_text_take_until(&range, '-'), &first))
            return false;
        last = first;
        if ((has_end && !fg_text_to_decimal(range, &last)) || last >= INT32_MAX ||
            last - first > MAX_RANGE)
            return false;
        for (; first <= last; first++) {
            if (!fg_ids_hold(ids, (int32_t)first))
                fg_vector_push(ids, (int32_t)first);
        }
    } while (list.length);
    return true;
}

bool fg_ids_hold(const struct fg_ids *ids, int32_t id)
{
    for (size_t i = 0; i < ids->count; i++) {
        if (ids->items[i] == id)
            return true;
    }
    return false;
}

void fg_list_online_cpus(struct fg_ids *cpus)
{
    struct fg_buffer buffer = {0};
    bool is_listed = fg_ids_parse(fg_system_read(&buffer, "/sys/devices/system/cpu/online"), cpus);
    for (int32_t cpu = 0; !is_listed && cpu < sysconf(_SC_NPROCESSORS_CONF); cpu++)
        fg_vector_push(cpus, cpu); /* A container need not have /sys. */
    fg_buffer_free(&buffer);
}

static void list_numbered_entries(const char *path, struct fg_ids *ids)
{
    DIR *directory = opendir(path);
    if (!directory)
        return;
    for (const struct dirent *entry; (entry = readdir(directory));) {
        uint64_t id;
        if (fg_text_to_decimal(fg_text_of(entry->d_name), &id))
            fg_vector_push(ids, (int32_t)id);
    }
    closedir(directory);
}

void fg_list_processes(struct fg_ids *processes)
{
    list_numbered_entries("/proc", processes);
}

void fg_list_threads(int32_t pid, struct fg_ids *threads)
{
    char *path = fg_format("/proc/%d/task", pid);
    list_numbered_entries(path, threads);
    free(path);
}

struct fg_text fg_system_read(struct fg_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *path = fg_format_list(format, arguments);
    va_end(arguments);
    buffer->count = 0;
    fg_read_and_close(open(path, O_RDONLY | O_CLOEXEC), buffer);
    free(path);
    buffer->count -= buffer->count && fg_vector_last(buffer) == '\n';
    return (struct fg_text){fg_buffer_string(buffer), buffer->count};
}

struct fg_text fg_system_field(struct fg_text text, const char *label)
{
    while (text.length) {
        struct fg_text line = fg_text_take_until(&text, '\n');
        if (fg_text_drop_prefix(&line, label))
            return fg_text_trim(line);
    }
    return text;
}

long fg_perf_setting(const char *name)
{
    struct fg_buffer buffer = {0};
    long value =
        strtol(fg_system_read(&buffer, "/proc/sys/kernel/perf_event_%s", name).data, NULL, 10);
    fg_buffer_free(&buffer);
    return value;
}

size_t fg_read_memory(int32_t pid, uint64_t address, void *bytes, size_t size)
{
    struct iovec here = {bytes, size},
                 there = {(void *)(uintptr_t)address, size}; // NOLINT(performance-no-int-to-ptr)
    ssize_t count = process_vm_readv(pid, &here, 1, &there, 1, 0);
    return (size_t)FG_MAX(count, 0);
}

uint64_t fg_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return fg_nanoseconds(now);
}

struct perf_event_attr fg_plain_attr(uint32_t type, uint64_t config)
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

int fg_event_open(const struct perf_event_attr *attr, int32_t pid, int32_t cpu, unsigned long flags)
{
    struct perf_event_attr copy = *attr; /* which the kernel may write to */
    return (int)syscall(SYS_perf_event_open, &copy, pid, cpu, -1, flags | PERF_FLAG_FD_CLOEXEC);
}

bool fg_event_is_accepted(const struct perf_event_attr *attr)
{
    int descriptor = fg_event_open(attr, 0, -1, 0);
    fg_close(descriptor);
    return descriptor >= 0;
}
