#include "record/preload/watchpoints.h"

#include "unwind/arch.h"

#include <errno.h>
#include <linux/hw_breakpoint.h>

/* perf's numbers for the registers of x86. */
enum { RAX = 0, RDX = 3, RSI = 4, RDI = 5 };

/* The milliseconds that a ring buffer must last while fgraph cannot run. */
enum { RING_LIFETIME = 16 };

static struct perf_event_attr watchpoint_on(enum fg_watched_word word)
{
    struct perf_event_attr attr = fg_perf_attr(PERF_TYPE_BREAKPOINT, 0);
    attr.bp_type = HW_BREAKPOINT_W;
    attr.bp_addr = FG_WATCHED_PAGE + word * sizeof(uint64_t);
    attr.bp_len = HW_BREAKPOINT_LEN_8;
    attr.sample_period = 1;
    attr.sample_type =
        PERF_SAMPLE_REGS_USER | (word == FG_WORD_NO_STACK ? 0 : PERF_SAMPLE_CALLCHAIN);
    attr.sample_regs_user = 1 << RAX | 1 << RDX | 1 << RSI | 1 << RDI;
    return attr;
}

bool fg_watchpoints_are_available(struct fg_error *error)
{
    const struct fg_arch *arch = fg_arch_native();
    if (!arch || arch->elf_machine != EM_X86_64)
        return fg_fail(error, "the library works only on x86-64");
    struct perf_event_attr attr = watchpoint_on(FG_WORD_STACK);
    return fg_perf_event_is_accepted(&attr) ||
           fg_fail(error, "the kernel gives no hardware watchpoint: %s", strerror(errno));
}

static struct fg_evsel *add(struct fg_sampler *sampler, struct perf_event_attr attr)
{
    struct fg_evsel *evsel = fg_evlist_add(&sampler->plan.evlist, &attr);
    fg_evsel_rename(evsel, FG_TEXT("a hardware watchpoint"));
    return evsel;
}

/* It comes after the others, since the plan gives all its events the same stack copy. The library
 * does without it if this fails. */
static bool open_shallow(struct fg_sampler *sampler, struct perf_event_attr attr)
{
    struct fg_targets *targets = &sampler->targets;
    attr.bp_addr = watchpoint_on(FG_WORD_SHALLOW_STACK).bp_addr;
    attr.sample_stack_user = FG_SHALLOW_STACK_SIZE;
    attr.mmap = attr.mmap2 = attr.comm = attr.comm_exec = attr.task = false;
    attr.ksymbol = attr.build_id = false;
    struct fg_evsel *evsel = add(sampler, attr);
    for (size_t i = 0; i < targets->online.count; i++) {
        int32_t cpu = targets->online.items[i];
        int event = fg_targets_open_one(targets, attr, sampler->context->child->pid, cpu, -1);
        if (event < 0)
            return false;
        fg_vector_push(&targets->events, event);
        if (!fg_rings_connect(&sampler->rings, event, cpu, &sampler->plan.evlist, evsel))
            return false;
        fg_runtime_tracker_watch(targets->runtimes, event, &evsel->attr);
    }
    return true;
}

bool fg_watchpoints_open(struct fg_sampler *sampler, struct fg_preload_settings *settings,
                         struct fg_error *error)
{
    const struct fg_evsel *first = add(sampler, watchpoint_on(FG_WORD_STACK));
    if (settings->tracks_frees)
        add(sampler, watchpoint_on(FG_WORD_NO_STACK));
    if (!fg_sampler_open(sampler, error))
        return false;
    settings->stack_size = first->attr.sample_stack_user;
    settings->burst = sampler->rings.size / RING_LIFETIME;
    settings->has_shallow_word =
        settings->stack_size > FG_SHALLOW_STACK_SIZE && open_shallow(sampler, first->attr);
    return true;
}

bool fg_watchpoints_read(const struct fg_perf_record *sample, struct fg_preload_report *report)
{
    uint64_t tag;
    if (!fg_perf_record_register(sample, RAX, &tag) ||
        (tag & ~(uint64_t)FG_PRELOAD_FLAGS) != FG_PRELOAD_TAG)
        return false;
    report->flags = tag & FG_PRELOAD_FLAGS;
    return fg_perf_record_register(sample, RDI, &report->address) &&
           fg_perf_record_register(sample, RSI, &report->size) &&
           fg_perf_record_register(sample, RDX, &report->count) && report->count <= UINT32_MAX &&
           (report->count || report->flags & FG_PRELOAD_LOADED);
}
