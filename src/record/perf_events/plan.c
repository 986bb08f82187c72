#include "record/perf_events/plan.h"

#include "base/number.h"

#include "record/perf_events/errors.h"
#include "record/perf_events/pmu.h"
#include "unwind/arch.h"

#include <errno.h>
#include <inttypes.h>

/* Odd rates, so that sampling does not run in lockstep with a timer of the program. */
enum { DEFAULT_FREQUENCY = 999, WIDE_FREQUENCY = 99 };

enum {
    MIN_RING_SIZE = 1 << 20,
    MAX_RING_SIZE = 64 << 20,
    ALL_RINGS_SIZE = 512 << 20,
    MIN_STACK_COPY = 8192,
    /* A ring buffer must hold about 16 ms of samples, within these bounds. */
    RING_FILLS_PER_SECOND = 64,
    MIN_SAMPLES_IN_RING = 8,
    MAX_SAMPLES_IN_RING = 32,
};

/* The newer kinds of record are requested only if the kernel knows them. */
static void ask_for_tasks(struct perf_event_attr *attr)
{
    struct perf_event_attr trial = fg_perf_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);
    attr->mmap = attr->mmap2 = attr->comm = attr->comm_exec = attr->task = true;
    trial.ksymbol = true;
    attr->ksymbol = !attr->exclude_kernel && fg_perf_event_is_accepted(&trial);
    trial.build_id = true;
    attr->build_id = fg_perf_event_is_accepted(&trial);
}

/* From Linux 6.12, a task that inherits an event with these fields keeps its own perf context. */
static void forbid_context_swaps(struct fg_plan *plan, struct perf_event_attr *tracker)
{
    struct perf_event_attr trial = *tracker;
    trial.inherit = true;
    trial.sample_type = PERF_SAMPLE_READ | PERF_SAMPLE_TID;
    plan->swaps_contexts = !fg_perf_event_is_accepted(&trial);
    if (!plan->swaps_contexts)
        tracker->sample_type |= trial.sample_type;
}

void fg_plan_add_tracking(struct fg_plan *plan)
{
    const struct fg_record_options *options = plan->options;
    struct fg_evsel *evsel = plan->evlist.items[0];
    evsel->attr.context_switch |= options->keeps_switches;
    bool inherits_uprobes = plan->tracefs.has_uprobes && !fg_record_is_wide(options);
    /* A process may map its code on a CPU or in a cgroup where the first event does not count. */
    if (options->cpus.count || options->cgroups || evsel->cpus.count || inherits_uprobes) {
        struct perf_event_attr attr = fg_perf_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);
        attr.exclude_kernel = !plan->sees_kernel;
        if (inherits_uprobes)
            forbid_context_swaps(plan, &attr);
        evsel = fg_evlist_add(&plan->evlist, &attr);
    }
    ask_for_tasks(&evsel->attr);
}

bool fg_plan_init(struct fg_plan *plan, const struct fg_record_options *options,
                  struct fg_error *error)
{
    *plan = (struct fg_plan){.options = options};
    struct perf_event_attr trial = fg_perf_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
    if (!fg_perf_event_is_accepted(&trial))
        return fg_explain_no_perf_events(errno, error);
    trial.exclude_kernel = false;
    plan->sees_kernel = fg_perf_event_is_accepted(&trial);
    if (options->call_graph == FG_CALL_GRAPH_DWARF && !fg_arch_native())
        return fg_fail(error, "fgraph unwinds only on 64-bit x86 and Arm; use --call-graph fp");
    fg_cores_find(&plan->cores);
    return true;
}

void fg_plan_free(struct fg_plan *plan)
{
    fg_remove_probes(&plan->probes, &plan->tracefs);
    fg_probe_files_free(&plan->files);
    fg_tracefs_close(&plan->tracefs);
    fg_evlist_free(&plan->evlist);
    fg_cores_free(&plan->cores);
}

/* Whether the event fires on the program's actions, so that nothing bounds its rate. */
static bool is_program_driven(const struct perf_event_attr *attr)
{
    return attr->type == PERF_TYPE_TRACEPOINT ||
           (attr->type == PERF_TYPE_SOFTWARE && attr->config > PERF_COUNT_SW_TASK_CLOCK &&
            attr->config != PERF_COUNT_SW_DUMMY);
}

static uint64_t frequency_of(const struct fg_record_options *options)
{
    return options->frequency           ? options->frequency
           : options->default_frequency ? options->default_frequency
           : options->all_cpus          ? WIDE_FREQUENCY
                                        : DEFAULT_FREQUENCY;
}

uint64_t fg_plan_ring_size(const struct fg_plan *plan, size_t cpu_count)
{
    const struct fg_record_options *options = plan->options;
    bool may_flood = options->period;
    for (size_t i = 0; i < plan->evlist.count; i++)
        may_flood |= plan->evlist.items[i]->attr.sample_period ||
                     is_program_driven(&plan->evlist.items[i]->attr);
    /* An eighth of a second of the largest samples. */
    uint64_t wanted = may_flood
                          ? MAX_RING_SIZE
                          : FG_MIN(frequency_of(options), MAX_RING_SIZE) * FG_STACK_COPY_LIMIT / 8;
    uint64_t size = MIN_RING_SIZE;
    while (size < FG_MIN(wanted, MAX_RING_SIZE) && 2 * size * cpu_count <= ALL_RINGS_SIZE)
        size *= 2;
    return size;
}

static void set_rate(const struct fg_plan *plan, struct fg_evsel *evsel, uint64_t ring_size,
                     struct fg_profile *description)
{
    const struct fg_record_options *options = plan->options;
    struct perf_event_attr *attr = &evsel->attr;
    uint64_t max_rate = (uint64_t)fg_perf_setting("max_sample_rate"),
             frequency = frequency_of(options);
    if (options->period) {
        /* A clock fires no more often than this, but would report the period that was asked for. */
        attr->sample_period =
            FG_MAX(options->period, fg_perf_attr_is_clock(attr) ? FG_MIN_CLOCK_PERIOD : 1);
        if (attr->sample_period > options->period)
            fg_profile_note(description, FG_HINT,
                            "sampled every 10 microseconds, the minimum period of a clock event");
    } else if (is_program_driven(attr) && !options->frequency) {
        /* Page faults come in bursts, of which a small ring can hold only a part. */
        bool is_fault = evsel->name && fg_text_find(fg_text_of(evsel->name), "faults") &&
                        attr->config != PERF_COUNT_SW_PAGE_FAULTS_MAJ;
        attr->sample_period =
            is_fault && ring_size < MAX_RING_SIZE / 4 ? MAX_RING_SIZE / ring_size + 1 : 1;
    } else {
        attr->freq = true;
        attr->sample_freq = max_rate ? FG_MIN(frequency, max_rate) : frequency;
        if (attr->sample_freq < frequency && frequency != UINT64_MAX &&
            (options->frequency || !options->default_frequency))
            fg_profile_note(
                description, FG_HINT,
                "sampled at %s Hz, the maximum that kernel.perf_event_max_sample_rate allows",
                fg_number_grouped(max_rate).text);
    }
}

static uint64_t samples_in_ring(const struct perf_event_attr *attr)
{
    uint64_t samples = attr->freq ? attr->sample_freq / RING_FILLS_PER_SECOND + 1 : UINT64_MAX;
    return FG_MIN(FG_MAX(samples, MIN_SAMPLES_IN_RING), MAX_SAMPLES_IN_RING);
}

/* Where a ring buffer is too small, a lower rate costs less than truncated stacks. So a default
 * rate is lowered first, and then the copy. */
static void fit_stack_copy(const struct fg_record_options *options, struct perf_event_attr *attr,
                           uint64_t ring_size)
{
    bool is_default_rate = attr->freq && !options->frequency && !options->default_frequency &&
                           attr->sample_freq == frequency_of(options);
    while (is_default_rate && samples_in_ring(attr) > MIN_SAMPLES_IN_RING &&
           samples_in_ring(attr) * FG_STACK_COPY_LIMIT > ring_size)
        attr->sample_freq /= 2;
    uint64_t fitting =
        FG_MAX(ring_size / samples_in_ring(attr), FG_MIN(MIN_STACK_COPY, ring_size / 4));
    attr->sample_stack_user = (uint32_t)FG_MIN(fitting, FG_STACK_COPY_LIMIT) & ~7U;
}

static void note_small_rings(const struct fg_record_options *options,
                             const struct perf_event_attr *wanted,
                             const struct perf_event_attr *attr, size_t cpu_count,
                             struct fg_profile *description)
{
    struct fg_buffer text = {0};
    if (attr->sample_freq < wanted->sample_freq)
        fg_buffer_printf(&text, "sampled at %s Hz", fg_number_grouped(attr->sample_freq).text);
    if (attr->sample_stack_user < FG_STACK_COPY_LIMIT)
        fg_buffer_printf(&text, "%scopied only %u KiB of each stack", text.count ? " and " : "",
                         attr->sample_stack_user >> 10);
    uint64_t kibibytes = MIN_RING_SIZE / 2 >> 10;
    while (kibibytes << 10 < samples_in_ring(wanted) * FG_STACK_COPY_LIMIT)
        kibibytes *= 2;
    if (text.count && options->ring_size)
        fg_profile_note(description, FG_HINT, "%s, since -m is below %" PRIu64 "K",
                        fg_buffer_string(&text), kibibytes);
    else if (text.count)
        fg_profile_note(description, FG_HINT,
                        "%s, since locked memory is short; raise it with ulimit -l %" PRIu64,
                        fg_buffer_string(&text), kibibytes * cpu_count);
    fg_buffer_free(&text);
}

/* The kernel's own walk is requested too, for the frames beyond the end of the stack copy. */
static void ask_for_stacks(const struct fg_record_options *options, struct perf_event_attr *attr)
{
    const struct fg_arch *arch = fg_arch_native();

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
    attr->sample_type |= PERF_SAMPLE_STACK_USER;
    attr->sample_stack_user = options->stack_size;
    attr->exclude_callchain_user = options->call_graph == FG_CALL_GRAPH_DWARF;
}

static void note_rate(const struct perf_event_attr *attr, struct fg_profile *description)
{
    if (attr->freq)
        fg_profile_add_fact(description, "rate", "%s Hz",
                            fg_number_grouped(attr->sample_freq).text);
    else if (attr->sample_period > 1)
        fg_profile_add_fact(description, "rate", "1 in %s",
                            fg_number_grouped(attr->sample_period).text);
}

void fg_plan_fit(struct fg_plan *plan, uint64_t ring_size, size_t cpu_count,
                 struct fg_profile *description)
{
    const struct fg_record_options *options = plan->options;
    struct perf_event_attr trial = fg_perf_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);
    trial.read_format = FG_FORMAT_LOST;
    bool counts_losses = fg_perf_event_is_accepted(&trial);
    for (size_t i = 0; i < plan->evlist.count; i++) {
        struct fg_evsel *evsel = plan->evlist.items[i];
        struct perf_event_attr *attr = &evsel->attr;
        attr->sample_type |= PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |
                             PERF_SAMPLE_TIME | PERF_SAMPLE_CPU |
                             (attr->type == PERF_TYPE_TRACEPOINT ? PERF_SAMPLE_RAW : 0);
        attr->sample_id_all = true;
        attr->read_format = FG_READING_FORMAT | (counts_losses ? FG_FORMAT_LOST : 0);
        if (fg_evsel_is_tracker(evsel))
            continue;
        if (!attr->sample_period)
            set_rate(plan, evsel, ring_size, description);
        /* With this field a software event ignores its period, and samples every occurrence. */
        if (attr->freq || attr->sample_period == 1)
            attr->sample_type |= PERF_SAMPLE_PERIOD;
        if (attr->sample_type & PERF_SAMPLE_CALLCHAIN)
            ask_for_stacks(options, attr);
        if (attr->sample_type & PERF_SAMPLE_STACK_USER && !options->stack_size) {
            const struct perf_event_attr wanted = *attr;
            fit_stack_copy(options, attr, ring_size);
            note_small_rings(options, &wanted, attr, cpu_count, description);
        }
        attr->sample_max_stack = (uint16_t)FG_MIN(fg_perf_setting("max_stack"), UINT16_MAX);
        if (attr->branch_sample_type)
            evsel->lbr_depth = fg_pmu_lbr_depth();
    }
    note_rate(&plan->evlist.items[0]->attr, description);
}

uint64_t fg_plan_clock_period(const struct fg_plan *plan, struct fg_profile *description)
{
    struct fg_evsel clock = {.attr = fg_perf_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK)};
    set_rate(plan, &clock, 0, description);
    note_rate(&clock.attr, description);
    return clock.attr.freq ? FG_SECOND / clock.attr.sample_freq : clock.attr.sample_period;
}
