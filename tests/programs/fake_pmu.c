/* fake_pmu: a library to preload, which answers for the PMUs that this machine lacks. A hardware
 * event that it accepts is opened as a clock, and is logged to ./opened if it is for a target.
 *
 * CPU 0 has the PMU of type 4, which takes precise_ip up to 2. With PMU_HYBRID the other CPUs have
 * that of type 10, which takes 1 and lacks ref-cycles. The other variables are:
 *   PMU_PLAIN_TYPES  the extended event types are refused, as on Arm before Linux 6.6
 *   PMU_COUNTERS     how many events a group may have
 *   PMU_PINNED       how many of those counters are taken, so that a larger group never runs
 *   PMU_SHARED       each hardware event runs for half of its time */
#include <dlfcn.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { BIG = PERF_TYPE_RAW, LITTLE = 10, MAX_DESCRIPTORS = 4096, TIME_RUNNING = 2 };

static long group_sizes[MAX_DESCRIPTORS]; /* by descriptor; 0 unless it is a hardware event */

static long setting(const char *name, long otherwise)
{
    const char *value = getenv(name);
    return value ? strtol(value, NULL, 10) : otherwise;
}

static long real_syscall(long number, const long *words)
{
    long (*next)(long, ...) = dlsym(RTLD_NEXT, "syscall");
    return next(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

static int refusal(const struct perf_event_attr *attr, int cpu, int leader)
{
    uint32_t here = cpu > 0 && getenv("PMU_HYBRID") ? LITTLE : BIG;
    uint32_t pmu = attr->type == PERF_TYPE_HARDWARE ? (uint32_t)(attr->config >> 32) : attr->type;
    if (attr->type == PERF_TYPE_HARDWARE && getenv("PMU_PLAIN_TYPES")) {
        if (pmu)
            return ENOENT;
        pmu = here;
    }
    if (cpu >= 0 && (pmu ? pmu : BIG) != here)
        return ENOENT;
    if (here == LITTLE && attr->type == PERF_TYPE_HARDWARE &&
        (uint32_t)attr->config == PERF_COUNT_HW_REF_CPU_CYCLES)
        return ENOENT;
    if (attr->precise_ip > (here == BIG ? 2 : 1))
        return EOPNOTSUPP;
    return leader >= 0 && group_sizes[leader] >= setting("PMU_COUNTERS", 8) ? EINVAL : 0;
}

static void log_event(const struct perf_event_attr *attr, int cpu, int leader)
{
    FILE *log = fopen("opened", "ae");
    if (!log)
        abort();
    fprintf(log, "%s cpu=%d type=%u config=%llx config1=%llx precise=%d%s\n",
            attr->sample_period ? "sample" : "count", cpu, attr->type, attr->config, attr->config1,
            (int)attr->precise_ip, leader >= 0 ? " member" : "");
    fclose(log);
}

static long open_event(struct perf_event_attr attr, long *words)
{
    int pid = (int)words[1], cpu = (int)words[2], leader = (int)words[3];
    int is_hardware = attr.type == PERF_TYPE_HARDWARE || attr.type == BIG || attr.type == LITTLE;
    if (is_hardware) {
        if ((errno = refusal(&attr, cpu, leader)))
            return -1;
        if (pid)
            log_event(&attr, cpu, leader);
        attr.type = PERF_TYPE_SOFTWARE;
        attr.config = PERF_COUNT_SW_CPU_CLOCK;
        attr.precise_ip = 0;
    }
    words[0] = (long)&attr;
    long descriptor = real_syscall(SYS_perf_event_open, words);
    if (descriptor >= 0 && descriptor < MAX_DESCRIPTORS)
        group_sizes[descriptor] = is_hardware;
    if (descriptor >= 0 && leader >= 0)
        group_sizes[leader] += is_hardware;
    return descriptor;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved

long syscall(long number, ...)
{
    va_list arguments;
    va_start(arguments, number);
    void *first = va_arg(arguments, void *);
    long words[6] = {(long)first};
    for (int i = 1; i < 6; i++)
        words[i] = va_arg(arguments, long);
    va_end(arguments);
    return number == SYS_perf_event_open ? open_event(*(struct perf_event_attr *)first, words)
                                         : real_syscall(number, words);
}

ssize_t read(int descriptor, void *bytes, size_t size)
{
    ssize_t count = real_syscall(SYS_read, (long[6]){descriptor, (long)bytes, (long)size});
    if (count <= 0 || descriptor >= MAX_DESCRIPTORS || !group_sizes[descriptor])
        return count;
    uint64_t *reading = bytes;
    if (group_sizes[descriptor] + setting("PMU_PINNED", 0) > setting("PMU_COUNTERS", 8))
        reading[TIME_RUNNING] = 0;
    if (getenv("PMU_SHARED"))
        reading[TIME_RUNNING] /= 2;
    return count;
}

int close(int descriptor)
{
    if (descriptor >= 0 && descriptor < MAX_DESCRIPTORS)
        group_sizes[descriptor] = 0;
    return (int)real_syscall(SYS_close, (long[6]){descriptor});
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
