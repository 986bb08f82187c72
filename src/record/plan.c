#include "record/plan.h"

#include "base/number.h"
#include "process/event_name.h"
#include "record/refusal.h"
#include "unwind/arch.h"

#include <errno.h>

/* Neither rate falls into step with a timer of the program's. */
enum { DEFAULT_FREQUENCY = 999, WIDE_FREQUENCY = 99 };

enum {
    MIN_RING_SIZE = 1 << 20,
    MAX_RING_SIZE = 64 << 20,
    ALL_RINGS_SIZE = 512 << 20,
    MIN_STACK_COPY = 8192,
    MIN_SAMPLES_IN_RING = 32,
    MIN_CLOCK_PERIOD = 10 * 1000,
};

static bool has_cycles(const struct fg_plan *plan)
{
    struct perf_event_attr attr = fg_plain_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
    attr.sample_period = 1000000;
    return plan->options->call_graph == FG_CALL_GRAPH_LBR || fg_event_is_accepted(&attr);
}

/* What could only fail after the recording is refused before it. */
static bool check_named_event(const struct fg_plan *plan, const struct fg_perf_event *event,
                              struct fg_error *error)
{
    const struct perf_event_attr *attr = &event->attr;
    bool is_switch = fg_event_is_switch(fg_text_of(event->name));
    if (plan->measure && !is_switch &&
        !(plan->measure == FG_MEASURE_WALL && fg_perf_attr_is_clock(attr)))
        return fg_fail(error, "%s is no measure of time, for %s; leave -e out", event->name,
                       plan->measure == FG_MEASURE_WALL ? "--wall" : "--off-cpu");
    bool is_kernels = is_switch || (attr->type == PERF_TYPE_SOFTWARE &&
                                    attr->config == PERF_COUNT_SW_CPU_MIGRATIONS);
    if (!is_kernels || !attr->exclude_kernel || plan->measure)
        return true;
    char *ways = plan->sees_kernel ? fg_format("leave :u out") : fg_ways_to_gain(1);
    fg_error_set(error, "%s would never be sampled, since it happens in the kernel; %s",
                 event->name, ways);
    free(ways);
    return false;
}

static bool add_samplers(struct fg_plan *plan, struct fg_error *error)
{
    const struct fg_record_options *options = plan->options;
    if (options->allocations)
        return fg_probes_add(&plan->probes, options, &plan->tracefs, &plan->events, error);
    for (size_t i = 0; i < options->event_count; i++) {
        if (!fg_plan_add_events(plan, options->events[i], error))
            return false;
    }
    bool has_switches = false, has_clock = false;
    for (size_t i = 0; i < plan->events.list.count; i++) {
        const struct fg_perf_event *event = plan->events.list.items[i];
        if (!check_named_event(plan, event, error))
            return false;
        has_switches |= fg_event_is_switch(fg_text_of(event->name));
        has_clock |= fg_perf_attr_is_clock(&event->attr);
    }
    if (!plan->measure)
        return options->event_count ||
               fg_plan_add_events(plan, has_cycles(plan) ? "cycles" : "cpu-clock", error);
    return (plan->measure != FG_MEASURE_WALL || has_clock ||
            fg_plan_add_events(plan, "cpu-clock", error)) &&
           (has_switches || fg_plan_add_events(plan, "context-switches", error));
}

/* The newer reports are asked for only of a kernel that knows them. */
static void ask_for_tasks(struct perf_event_attr *attr)
{
    struct perf_event_attr trial = fg_plain_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);
    attr->mmap = attr->mmap2 = attr->comm = attr->comm_exec = attr->task = true;
    trial.ksymbol = true;
    attr->ksymbol = !attr->exclude_kernel && fg_event_is_accepted(&trial);
    trial.build_id = true;
    attr->build_id = fg_event_is_accepted(&trial);
}

static void add_tracking(struct fg_plan *plan)
{
    const struct fg_record_options *options = plan->options;
    struct fg_perf_event *event = plan->events.list.items[0];
    event->attr.context_switch = plan->measure || options->keeps_switches;
    /* A process may map its code where the first event does not count. */
    if (options->cpus.count || options->cgroups || plan->core_types.count) {
        struct perf_event_attr attr = fg_plain_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);
        attr.exclude_kernel = !plan->sees_kernel;
        event = fg_perf_events_add(&plan->events, &attr);
    }
    ask_for_tasks(&event->attr);
}

bool fg_plan_init(struct fg_plan *plan, const struct fg_record_options *options,
                  enum fg_measure measure, struct fg_error *error)
{
    *plan = (struct fg_plan){options, measure};
    struct perf_event_attr trial = fg_plain_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
    if (!fg_event_is_accepted(&trial))
        return fg_refuse_any_event(errno, error);
    trial.exclude_kernel = false;
    plan->sees_kernel = fg_event_is_accepted(&trial);
    if (options->call_graph == FG_CALL_GRAPH_DWARF && !fg_arch_native())
        return fg_fail(error, "fgraph unwinds only on 64-bit x86 and Arm; use --call-graph fp");
    fg_plan_find_core_types(plan);
    if (!add_samplers(plan, error))
        return false;
    add_tracking(plan);
    return true;
}

void fg_plan_free(struct fg_plan *plan)
{
    fg_probes_remove(&plan->probes, &plan->tracefs);
    fg_tracefs_close(&plan->tracefs);
    fg_perf_events_free(&plan->events);
    free(plan->core_types.items);
}

/* Whether the event comes when the program does something, as often as that may be. */
static bool is_occasional(const struct perf_event_attr *attr)
{
    return attr->type == PERF_TYPE_TRACEPOINT ||
           (attr->type == PERF_TYPE_SOFTWARE && attr->config > PERF_COUNT_SW_TASK_CLOCK &&
            attr->config != PERF_COUNT_SW_DUMMY);
}

static uint64_t frequency_of(const struct fg_record_options *options)
{
    return options->frequency  ? options->frequency
           : options->all_cpus ? WIDE_FREQUENCY
                               : DEFAULT_FREQUENCY;
}

uint64_t fg_plan_ring_size(const struct fg_plan *plan, size_t cpu_count)
{
    const struct fg_record_options *options = plan->options;
    bool may_flood = options->period;
    for (size_t i = 0; i < plan->events.list.count; i++)
        may_flood |= is_occasional(&plan->events.list.items[i]->attr);
    /* An eighth of a second of the largest samples. */
    uint64_t wanted = may_flood
                          ? MAX_RING_SIZE
                          : FG_MIN(frequency_of(options), MAX_RING_SIZE) * FG_STACK_COPY_LIMIT / 8;
    uint64_t size = MIN_RING_SIZE;
    while (size < FG_MIN(wanted, MAX_RING_SIZE) && 2 * size * cpu_count <= ALL_RINGS_SIZE)
        size *= 2;
    return size;
}

static void set_rate(const struct fg_plan *plan, struct fg_perf_event *event, uint64_t ring_size,
                     struct fg_profile *profile)
{
    const struct fg_record_options *options = plan->options;
    struct perf_event_attr *attr = &event->attr;
    uint64_t most = (uint64_t)fg_perf_setting("max_sample_rate"), frequency = frequency_of(options);
    if (options->allocations || (plan->measure && fg_event_is_switch(fg_text_of(event->name)))) {
        attr->sample_period = 1;
    } else if (options->period) {
        /* A clock fires no more often than this, but would report the period that was asked for. */
        attr->sample_period =
            FG_MAX(options->period, fg_perf_attr_is_clock(attr) ? MIN_CLOCK_PERIOD : 1);
        if (attr->sample_period > options->period)
            fg_profile_note(profile, FG_HINT,
                            "sampled every 10 microseconds, which is as often as a clock can");
    } else if (is_occasional(attr) && !options->frequency) {
        /* Page faults come in bursts, of which a small ring can hold only a part. */
        bool is_fault = fg_text_find(fg_text_of(event->name), "faults") &&
                        attr->config != PERF_COUNT_SW_PAGE_FAULTS_MAJ;
        attr->sample_period =
            is_fault && ring_size < MAX_RING_SIZE / 4 ? MAX_RING_SIZE / ring_size + 1 : 1;
    } else {
        attr->freq = true;
        attr->sample_freq = most ? FG_MIN(frequency, most) : frequency;
        if (attr->sample_freq < frequency && frequency != UINT64_MAX)
            fg_profile_note(
                profile, FG_HINT,
                "sampled at %s Hz, the most that kernel.perf_event_max_sample_rate allows",
                fg_number_grouped(most).text);
    }
    /* Given this field, a software event ignores its period, and samples every time. */
    if (attr->freq || attr->sample_period == 1)
        attr->sample_type |= PERF_SAMPLE_PERIOD;
}

/* Beside the copy, the kernel's own walk serves for frames beyond it. */
static void ask_for_stacks(const struct fg_record_options *options, struct perf_event_attr *attr,
                           uint64_t ring_size)
{
    const struct fg_arch *arch = fg_arch_native();
    attr->sample_type |= PERF_SAMPLE_CALLCHAIN;
    if (options->call_graph == FG_CALL_GRAPH_LBR) {
        attr->sample_type |= PERF_SAMPLE_BRANCH_STACK;
        attr->branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_CALL_STACK |
                                   PERF_SAMPLE_BRANCH_NO_FLAGS | PERF_SAMPLE_BRANCH_NO_CYCLES;
        return;
    }
    if (!arch || (options->call_graph == FG_CALL_GRAPH_FP && !arch->has_link_register))
        return;
    attr->sample_type |= PERF_SAMPLE_REGS_USER;
    for (unsigned number = 0; number < arch->register_count; number++)
        attr->sample_regs_user |= 1ULL << arch->perf_numbers[number];
    if (options->call_graph == FG_CALL_GRAPH_FP)
        return;
    uint64_t fitting =
        FG_MAX(ring_size / MIN_SAMPLES_IN_RING, FG_MIN(MIN_STACK_COPY, ring_size / 4));
    attr->sample_type |= PERF_SAMPLE_STACK_USER;
    attr->sample_stack_user =
        options->stack_size ? options->stack_size : (uint32_t)FG_MIN(fitting, FG_STACK_COPY_LIMIT);
    attr->exclude_callchain_user = options->call_graph == FG_CALL_GRAPH_DWARF;
}

static void note_rate(const struct perf_event_attr *attr, struct fg_profile *profile)
{
    if (attr->freq)
        fg_profile_add_fact(profile, "rate", "%s Hz", fg_number_grouped(attr->sample_freq).text);
    else if (attr->sample_period > 1)
        fg_profile_add_fact(profile, "rate", "1 in %s",
                            fg_number_grouped(attr->sample_period).text);
}

void fg_plan_fit(struct fg_plan *plan, uint64_t ring_size, struct fg_profile *profile)
{
    const struct fg_record_options *options = plan->options;
    struct perf_event_attr trial = fg_plain_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);
    trial.read_format = FG_FORMAT_LOST;
    bool counts_losses = fg_event_is_accepted(&trial);
    for (size_t i = 0; i < plan->events.list.count; i++) {
        struct fg_perf_event *event = plan->events.list.items[i];
        struct perf_event_attr *attr = &event->attr;
        attr->sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |
                            PERF_SAMPLE_TIME | PERF_SAMPLE_CPU |
                            (attr->type == PERF_TYPE_TRACEPOINT ? PERF_SAMPLE_RAW : 0);
        attr->sample_id_all = true;
        attr->read_format = counts_losses ? FG_FORMAT_LOST : 0;
        if (fg_is_tracker(event))
            continue;
        set_rate(plan, event, ring_size, profile);
        if (!options->allocations || fg_probe_needs_stack(&plan->probes, event))
            ask_for_stacks(options, attr, ring_size);
    }
    note_rate(&plan->events.list.items[0]->attr, profile);
}
