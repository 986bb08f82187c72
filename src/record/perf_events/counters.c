#include "record/perf_events/counters.h"

#include "base/number.h"
#include "record/perf_events/multiplexing.h"

#include <errno.h>
#include <unistd.h>

enum { CPU_TIME, SWITCHES, FAULTS, CYCLES, INSTRUCTIONS };

static const struct {
    const char *label;
    uint32_t type;
    uint64_t config;
} kinds[FG_COUNTER_KINDS] = {
    [CPU_TIME] = {.label = "CPU time",
                  .type = PERF_TYPE_SOFTWARE,
                  .config = PERF_COUNT_SW_TASK_CLOCK},
    [SWITCHES] = {.label = "context switches",
                  .type = PERF_TYPE_SOFTWARE,
                  .config = PERF_COUNT_SW_CONTEXT_SWITCHES},
    [FAULTS] = {.label = "page faults",
                .type = PERF_TYPE_SOFTWARE,
                .config = PERF_COUNT_SW_PAGE_FAULTS},
    [CYCLES] = {.label = "cycles", .type = PERF_TYPE_HARDWARE, .config = PERF_COUNT_HW_CPU_CYCLES},
    [INSTRUCTIONS] = {.label = "instructions",
                      .type = PERF_TYPE_HARDWARE,
                      .config = PERF_COUNT_HW_INSTRUCTIONS},
};

static struct perf_event_attr attr_of(const struct fg_plan *plan, size_t kind)
{
    struct perf_event_attr attr = fg_perf_attr(kinds[kind].type, kinds[kind].config);
    attr.exclude_kernel = !plan->sees_kernel;
    attr.read_format = FG_READING_FORMAT;
    return attr;
}

/* Whether a counter is opened on each CPU, and so stops while its thread is on another. */
static bool is_opened_by_cpu(const struct fg_targets *targets, size_t kind)
{
    return fg_record_is_wide(targets->options) || targets->options->cpus.count ||
           (kinds[kind].type == PERF_TYPE_HARDWARE && targets->plan->cores.count);
}

/* A sum that lacks some threads would mislead, so a failure closes every counter of the kind. */
static void open_kind(struct fg_counters *counters, size_t kind)
{
    const struct fg_targets *targets = counters->targets;
    struct fg_descriptors *descriptors = &counters->by_kind[kind];
    struct perf_event_attr attr = attr_of(targets->plan, kind);
    bool is_by_cpu = is_opened_by_cpu(targets, kind);
    for (size_t i = 0; i < targets->ids.count; i++) {
        for (size_t k = 0; k < (is_by_cpu ? targets->cpus->count : 1); k++) {
            int counter = fg_targets_open_one(targets, attr, targets->ids.items[i],
                                              is_by_cpu ? targets->cpus->items[k] : -1, -1);
            if (counter >= 0) {
                fg_vector_push(descriptors, counter);
            } else if (errno != ESRCH) {
                fg_descriptors_close(descriptors);
                return;
            }
        }
    }
}

void fg_counters_open(struct fg_counters *counters, const struct fg_targets *targets,
                      bool opens_none)
{
    const struct fg_plan *plan = targets->plan;
    *counters = (struct fg_counters){.targets = targets};
    if (opens_none)
        return;
    /* A CPU-wide clock also counts idle time. Context switches count only in kernel mode. */
    if (!fg_record_is_wide(targets->options) || targets->options->cgroups)
        open_kind(counters, CPU_TIME);
    if (plan->sees_kernel)
        open_kind(counters, SWITCHES);
    open_kind(counters, FAULTS);
    struct perf_event_attr hardware[] = {attr_of(plan, CYCLES), attr_of(plan, INSTRUCTIONS)};
    if (fg_has_spare_counters(plan, hardware, FG_COUNT(hardware))) {
        open_kind(counters, CYCLES);
        open_kind(counters, INSTRUCTIONS);
    }
}

/* A line is "cpu3 user nice system idle iowait irq softirq steal ...". */
static struct fg_cpu_times read_cpu_times(const struct fg_ids *cpus)
{
    struct fg_cpu_times times = {0};
    struct fg_buffer buffer = {0};
    for (struct fg_text lines = fg_proc_read(&buffer, "/proc/stat"); lines.length;) {
        struct fg_text line = fg_text_take_until(&lines, '\n'), name = fg_text_take_word(&line);
        uint64_t cpu, ticks;
        if (!fg_text_drop_prefix(&name, "cpu") || !fg_text_to_decimal(name, &cpu) ||
            !fg_ids_contain(cpus, (int32_t)cpu))
            continue;
        for (int column = 0; column < 7 && fg_text_to_decimal(fg_text_take_word(&line), &ticks);
             column++) {
            times.all += ticks;
            times.idle += column == 3 || column == 4 ? ticks : 0;
        }
    }
    fg_buffer_free(&buffer);
    return times;
}

void fg_counters_start(struct fg_counters *counters)
{
    for (size_t kind = 0; kind < FG_COUNTER_KINDS; kind++)
        fg_descriptors_enable(&counters->by_kind[kind], true);
    if (fg_record_is_wide(counters->targets->options))
        counters->at_start = read_cpu_times(counters->targets->cpus);
}

/* A counter that was multiplexed with others is scaled up to the whole time. */
static uint64_t sum_of(const struct fg_counters *counters, size_t kind)
{
    const struct fg_descriptors *descriptors = &counters->by_kind[kind];
    bool scales =
        fg_record_is_wide(counters->targets->options) || !is_opened_by_cpu(counters->targets, kind);
    double sum = 0;
    for (size_t i = 0; i < descriptors->count; i++) {
        struct fg_reading reading;
        if (fg_reading_take(descriptors->items[i], &reading) && reading.running)
            sum += (double)reading.count *
                   (scales ? (double)reading.enabled / (double)reading.running : 1);
    }
    return (uint64_t)sum;
}

static void report_idleness(const struct fg_counters *counters, struct fg_profile *profile)
{
    const struct fg_ids *cpus = counters->targets->cpus;
    struct fg_cpu_times now = read_cpu_times(cpus), start = counters->at_start;
    if (now.all <= start.all)
        return;
    uint64_t all = now.all - start.all,
             idle = now.idle > start.idle ? FG_MIN(now.idle - start.idle, all) : 0;
    fg_profile_add_fact(profile, "idle", "%s of %zu CPU%s", fg_number_share(idle, all).text,
                        cpus->count, fg_plural(cpus->count));
    if (!counters->by_kind[CPU_TIME].count)
        fg_profile_add_fact(
            profile, kinds[CPU_TIME].label, "%s",
            fg_number_duration((double)(all - idle) * 1e9 / (double)sysconf(_SC_CLK_TCK)).text);
}

static uint64_t nanoseconds(struct timeval time)
{
    return (uint64_t)time.tv_sec * FG_SECOND + (uint64_t)time.tv_usec * 1000;
}

static uint64_t used(const struct rusage *usage, size_t kind)
{
    return kind == CPU_TIME   ? nanoseconds(usage->ru_utime) + nanoseconds(usage->ru_stime)
           : kind == SWITCHES ? (uint64_t)(usage->ru_nvcsw + usage->ru_nivcsw)
                              : (uint64_t)(usage->ru_minflt + usage->ru_majflt);
}

void fg_counters_report(const struct fg_counters *counters, const struct rusage *usage,
                        struct fg_profile *profile)
{
    if (fg_record_is_wide(counters->targets->options))
        report_idleness(counters, profile);
    for (size_t kind = 0; kind < FG_COUNTER_KINDS; kind++) {
        const struct fg_descriptors *descriptors = &counters->by_kind[kind];
        if (!descriptors->count && !(kind <= FAULTS && usage))
            continue;
        uint64_t sum = descriptors->count ? sum_of(counters, kind) : used(usage, kind);
        fg_profile_add_fact(
            profile, kinds[kind].label, "%s",
            (kind == CPU_TIME ? fg_number_duration((double)sum) : fg_number_grouped(sum)).text);
    }
}

uint64_t fg_counters_cpu_time(const struct fg_counters *counters)
{
    return sum_of(counters, CPU_TIME);
}

/* rusage also includes the time before the exec and in teardown at each exit, hence the slack. */
uint64_t fg_counters_missed_time(const struct fg_counters *counters, const struct rusage *usage)
{
    enum { SLACK = 20 * 1000 * 1000 };
    uint64_t user = nanoseconds(usage->ru_utime), seen = sum_of(counters, CPU_TIME);
    return counters->by_kind[CPU_TIME].count && user > seen + seen / 10 + SLACK ? user - seen : 0;
}

void fg_counters_close(struct fg_counters *counters)
{
    for (size_t kind = 0; kind < FG_COUNTER_KINDS; kind++)
        fg_descriptors_close(&counters->by_kind[kind]);
}
