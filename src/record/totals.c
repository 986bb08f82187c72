#include "record/totals.h"

#include "base/number.h"

#include <errno.h>
#include <unistd.h>

enum { CPU_TIME, SWITCHES };

static const struct {
    const char *label;
    uint32_t type;
    uint64_t config;
} kinds[FG_TOTAL_KINDS] = {
    [CPU_TIME] = {"CPU time", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK},
    [SWITCHES] = {"context switches", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES},
    {"page faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
    {"cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    {"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
};

/* A sum that lacks some threads would mislead, so running out of descriptors leaves none. */
static void open_kind(struct fg_descriptors *counters, const struct fg_targets *targets,
                      struct perf_event_attr attr)
{
    bool is_by_cpu = fg_record_is_wide(targets->options) || targets->options->cpus.count;
    for (size_t i = 0; i < targets->ids.count; i++) {
        for (size_t k = 0; k < (is_by_cpu ? targets->cpus->count : 1); k++) {
            int counter = fg_targets_open_one(targets, attr, targets->ids.items[i],
                                              is_by_cpu ? targets->cpus->items[k] : -1);
            if (counter >= 0) {
                fg_vector_push(counters, counter);
            } else if (errno != ESRCH && errno != ENOENT) {
                fg_descriptors_close(counters);
                return;
            }
        }
    }
}

void fg_totals_open(struct fg_totals *totals, const struct fg_targets *targets,
                    const struct fg_plan *plan)
{
    *totals = (struct fg_totals){targets, .takes_turns = !plan->core_types.count &&
                                                         !targets->options->cpus.count};
    /* A whole CPU's clock runs while it is idle too, and a switch is an event of the kernel's. */
    bool has_clock = !fg_record_is_wide(targets->options) || targets->options->cgroups;
    for (size_t kind = has_clock ? CPU_TIME : SWITCHES; kind < FG_TOTAL_KINDS; kind++) {
        struct perf_event_attr attr = fg_plain_attr(kinds[kind].type, kinds[kind].config);
        attr.exclude_kernel = !plan->sees_kernel;
        attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
        size_t core_types = attr.type == PERF_TYPE_HARDWARE ? plan->core_types.count : 0;
        for (size_t i = 0; i < FG_MAX(core_types, 1) && (kind != SWITCHES || plan->sees_kernel);
             i++) {
            attr.config =
                kinds[kind].config | (core_types ? (uint64_t)plan->core_types.items[i] << 32 : 0);
            open_kind(&totals->counters[kind], targets, attr);
        }
    }
}

/* A line is "cpu3 user nice system idle iowait irq softirq steal ...". */
static struct fg_cpu_times read_cpu_times(const struct fg_ids *cpus)
{
    struct fg_cpu_times times = {0};
    struct fg_buffer buffer = {0};
    for (struct fg_text lines = fg_system_read(&buffer, "/proc/stat"); lines.length;) {
        struct fg_text line = fg_text_take_until(&lines, '\n'), name = fg_text_take_word(&line);
        uint64_t cpu, ticks;
        if (!fg_text_drop_prefix(&name, "cpu") || !fg_text_to_decimal(name, &cpu) ||
            !fg_ids_hold(cpus, (int32_t)cpu))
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

void fg_totals_start(struct fg_totals *totals)
{
    for (size_t kind = 0; kind < FG_TOTAL_KINDS; kind++)
        fg_descriptors_enable(&totals->counters[kind], true);
    if (fg_record_is_wide(totals->targets->options))
        totals->at_start = read_cpu_times(totals->targets->cpus);
}

/* A counter that had to take turns with others is scaled up to the whole time. */
static uint64_t sum_of(const struct fg_totals *totals, const struct fg_descriptors *counters)
{
    double sum = 0;
    for (size_t i = 0; i < counters->count; i++) {
        struct {
            uint64_t count, enabled, running;
        } reading;
        if (read(counters->items[i], &reading, sizeof reading) == sizeof reading && reading.running)
            sum += (double)reading.count *
                   (totals->takes_turns ? (double)reading.enabled / (double)reading.running : 1);
    }
    return (uint64_t)sum;
}

static void report_idleness(const struct fg_totals *totals, struct fg_profile *profile)
{
    const struct fg_ids *cpus = totals->targets->cpus;
    struct fg_cpu_times now = read_cpu_times(cpus), start = totals->at_start;
    if (now.all <= start.all)
        return;
    uint64_t all = now.all - start.all,
             idle = now.idle > start.idle ? FG_MIN(now.idle - start.idle, all) : 0;
    fg_profile_add_fact(profile, "idle", "%s of %zu CPU%s", fg_number_share(idle, all).text,
                        cpus->count, fg_plural(cpus->count));
    if (!totals->counters[CPU_TIME].count)
        fg_profile_add_fact(
            profile, kinds[CPU_TIME].label, "%s",
            fg_number_duration((double)(all - idle) * 1e9 / (double)sysconf(_SC_CLK_TCK)).text);
}

void fg_totals_report(const struct fg_totals *totals, const struct rusage *usage,
                      struct fg_profile *profile)
{
    if (fg_record_is_wide(totals->targets->options))
        report_idleness(totals, profile);
    for (size_t kind = 0; kind < FG_TOTAL_KINDS; kind++) {
        const struct fg_descriptors *counters = &totals->counters[kind];
        if (!counters->count && !(kind == SWITCHES && usage))
            continue;
        uint64_t sum = counters->count ? sum_of(totals, counters)
                                       : (uint64_t)(usage->ru_nvcsw + usage->ru_nivcsw);
        fg_profile_add_fact(
            profile, kinds[kind].label, "%s",
            (kind == CPU_TIME ? fg_number_duration((double)sum) : fg_number_grouped(sum)).text);
    }
}

/* The usage also has the time before the exec, and that of freeing memory at each exit. */
uint64_t fg_totals_unseen_time(const struct fg_totals *totals, const struct rusage *usage)
{
    enum { SLACK = 20 * 1000 * 1000 };
    uint64_t used =
        (uint64_t)usage->ru_utime.tv_sec * FG_SECOND + (uint64_t)usage->ru_utime.tv_usec * 1000;
    uint64_t seen = sum_of(totals, &totals->counters[CPU_TIME]);
    return totals->counters[CPU_TIME].count && used > seen + seen / 10 + SLACK ? used - seen : 0;
}

void fg_totals_close(struct fg_totals *totals)
{
    for (size_t kind = 0; kind < FG_TOTAL_KINDS; kind++)
        fg_descriptors_close(&totals->counters[kind]);
}
