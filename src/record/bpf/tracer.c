#include "record/bpf/tracer.h"

#include "base/embed.h"
#include "base/files.h"
#include "record/perf_events/errors.h"
#include "unwind/arch.h"

#include <elf.h>
#include <errno.h>
#include <unistd.h>

#define KERNEL_BTF "/sys/kernel/btf/vmlinux"

FG_EMBED(fg_tracer_program, "src/record/bpf/tracer.bpf.o");
extern const char fg_tracer_program[], fg_tracer_program_end[];

/* From these sizes on, every event is kept. */
enum { LONG_TIME = 1 << 20, LARGE_BLOCK = 1 << 20, MAX_BEGINNINGS_SKIPPED = 1 << 12 };

static void choose_programs(struct fg_tracer *tracer)
{
    const struct fg_tracer_settings *settings = &tracer->settings;
    const struct {
        const char *name;
        bool is_needed;
    } programs[] = {
        {"choose_threads", true},
        {"list_unfinished", !tracer->tracks_blocks},
        {"on_fork", true},
        {"on_exec", true},
        {"on_exec_in_call", settings->times_calls},
        {"on_exit_in_call", settings->times_calls},
        {"on_switch", settings->times_waits},
        {"on_sched_exit", settings->has_sched_exit},
        {"on_waking", settings->keeps_wakers},
        {"on_tick", tracer->has_clock},
        {"on_sys_enter", tracer->times_syscalls},
        {"on_sys_exit",
         tracer->times_syscalls || (settings->times_waits && !settings->has_sched_exit)},
        {"on_call_probe", tracer->times_probes},
        {"on_heap_probe", tracer->tracks_blocks},
        {"on_insert", tracer->times_disk},
        {"on_issue", tracer->times_disk},
        {"on_merge", tracer->times_disk},
        {"on_complete", tracer->times_disk},
    };
    for (size_t i = 0; i < FG_COUNT(programs); i++) {
        if (programs[i].is_needed)
            fg_bpf_object_choose(tracer->object, programs[i].name);
    }
}

static struct bpf_program *program_of(const struct fg_tracer *tracer, const char *name)
{
    return bpf_object__find_program_by_name(tracer->object, name);
}

static int map_of(const struct fg_tracer *tracer, const char *name)
{
    return bpf_object__find_map_fd_by_name(tracer->object, name);
}

/* The kernel sets aside memory for a table's buckets even if it stays empty. */
static void shrink_unless(struct fg_tracer *tracer, const char *name, bool is_used)
{
    if (!is_used)
        bpf_map__set_max_entries(bpf_object__find_map_by_name(tracer->object, name), 1);
}

static bool configure(struct fg_tracer *tracer)
{
    struct fg_tracer_state state = {0};
    if (!tracer->is_exact) {
        state.waits.max_threshold = state.calls.max_threshold = LONG_TIME;
        state.blocks.max_threshold = LARGE_BLOCK;
        state.beginnings.max_threshold = MAX_BEGINNINGS_SKIPPED;
    }
    tracer->settings.has_sched_exit =
        tracer->settings.times_waits &&
        libbpf_find_vmlinux_btf_id("sched_exit_tp", BPF_TRACE_RAW_TP) > 0;
    choose_programs(tracer);
    shrink_unless(tracer, "blocks", tracer->settings.tracks_frees);
    shrink_unless(tracer, "goroutines", tracer->times_probes);
    shrink_unless(tracer, "requests", tracer->times_disk);
    return fg_bpf_object_set(tracer->object, ".rodata.tracer", &tracer->settings,
                             sizeof tracer->settings) &&
           fg_bpf_object_set(tracer->object, ".data.tracer", &state, sizeof state);
}

static bool attach_programs(struct fg_tracer *tracer)
{
    struct bpf_program *program;
    bpf_object__for_each_program(program, tracer->object)
    {
        if (!bpf_program__autoload(program) || bpf_program__type(program) != BPF_PROG_TYPE_TRACING)
            continue;
        struct bpf_link *link = bpf_program__attach(program);
        if (!link)
            return false;
        if (program == program_of(tracer, "choose_threads"))
            tracer->chooser = link;
        else if (program == program_of(tracer, "list_unfinished"))
            tracer->lister = link;
        else
            fg_vector_push(&tracer->links, link);
    }
    return true;
}

bool fg_tracer_load(struct fg_tracer *tracer, struct fg_error *error)
{
    const struct fg_arch *arch = fg_arch_native();
    if (!arch || arch->elf_machine != EM_X86_64)
        return fg_fail(error, "needs BPF programs that fgraph has only for x86-64");
    tracer->object = fg_bpf_object_open(fg_tracer_program, fg_tracer_program_end);
    if (!tracer->object && errno != ENOTSUP)
        return fg_fail(error, "needs BPF; run fgraph with %sCAP_BPF and CAP_PERFMON", fg_sudo_or());
    if (tracer->object && configure(tracer) && !bpf_object__load(tracer->object) &&
        attach_programs(tracer))
        return true;
    if (errno == ESRCH && access(KERNEL_BTF, F_OK) != 0)
        return fg_fail(error, "needs BPF with BTF, but there is no " KERNEL_BTF "; mount /sys, or "
                              "use a kernel with CONFIG_DEBUG_INFO_BTF");
    return fg_fail(error, "needs BPF with Linux 5.17 or later and BTF, but the kernel said: %s",
                   strerror(errno));
}

static bool open_output(struct fg_tracer *tracer, struct fg_plan *plan,
                        const struct fg_rings *rings, struct fg_evsel *evsel, const char *map)
{
    for (size_t i = 0; i < rings->count; i++) {
        int32_t cpu = rings->items[i].cpu;
        int event = fg_perf_event_open(&evsel->attr, -1, cpu, 0);
        if (event < 0)
            return false;
        fg_vector_push(&tracer->outputs, event);
        if (!fg_rings_connect(rings, event, cpu, &plan->evlist, evsel) ||
            bpf_map_update_elem(map_of(tracer, map), &cpu, &event, BPF_ANY) != 0)
            return false;
    }
    return true;
}

bool fg_tracer_connect(struct fg_tracer *tracer, const struct fg_targets *targets,
                       const struct fg_rings *rings, struct fg_evsel *with_stack,
                       struct fg_evsel *bare, struct fg_error *error)
{
    if (!open_output(tracer, targets->plan, rings, with_stack, "stack_output") ||
        !open_output(tracer, targets->plan, rings, bare, "bare_output"))
        return fg_explain_open_error(errno, with_stack, -1, error);
    fg_descriptors_enable(&tracer->outputs, true);
    for (uint32_t i = 0; i < tracer->settings.cgroup_count; i++) {
        if (bpf_map_update_elem(map_of(tracer, "cgroups"), &i, &targets->ids.items[i], BPF_ANY))
            return fg_fail(error, "BPF cannot follow cgroups of version 1; record their processes "
                                  "with -p");
    }
    return true;
}

/* The link takes the event, and turns it on. */
static bool attach_to_event(struct fg_tracer *tracer, const char *program, int event,
                            uint64_t cookie, struct fg_error *error)
{
    const struct bpf_perf_event_opts options = {.sz = sizeof options, .bpf_cookie = cookie};
    struct bpf_link *link =
        event < 0
            ? NULL
            : bpf_program__attach_perf_event_opts(program_of(tracer, program), event, &options);
    if (!link) {
        fg_error_set(error, "cannot attach a BPF program: %s", strerror(errno));
        fg_close(event);
        return false;
    }
    fg_vector_push(&tracer->links, link);
    return true;
}

bool fg_tracer_attach_clock(struct fg_tracer *tracer, const struct fg_ids *cpus, uint64_t period,
                            struct fg_error *error)
{
    struct perf_event_attr attr = fg_perf_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
    attr.sample_period = period;
    attr.exclude_kernel = false;
    for (size_t i = 0; i < cpus->count; i++) {
        if (!attach_to_event(tracer, "on_tick", fg_perf_event_open(&attr, -1, cpus->items[i], 0), 0,
                             error))
            return false;
    }
    return true;
}

/* A program belongs to the whole tracepoint, whichever of its events it was attached through. That
 * one must not be inherited, or the exit of any heir would detach the program. */
bool fg_tracer_attach_probe(struct fg_tracer *tracer, const struct fg_targets *targets,
                            const struct fg_evsel *evsel, enum fg_probe_role role,
                            struct fg_error *error)
{
    int event = -1;
    for (size_t i = 0; event < 0 && i < targets->ids.count; i++)
        event =
            fg_perf_event_open(&evsel->attr, tracer->settings.is_wide ? -1 : targets->ids.items[i],
                               targets->cpus->items[0], 0);
    return attach_to_event(tracer, tracer->tracks_blocks ? "on_heap_probe" : "on_call_probe", event,
                           role, error);
}

void fg_tracer_choose(struct fg_tracer *tracer, uint64_t key)
{
    bpf_map_update_elem(map_of(tracer, "chosen"), &key, &(uint8_t){1}, BPF_ANY);
}

/* The kernel gives up a read with EAGAIN after very many tasks. */
static void iterate(const struct bpf_link *link, struct fg_buffer *output)
{
    enum { CHUNK = 1 << 16 };
    int iterator = link ? bpf_iter_create(bpf_link__fd(link)) : -1;
    for (ssize_t length = iterator >= 0; length > 0 || (length && errno == EAGAIN);) {
        fg_vector_reserve(output, output->count + CHUNK);
        length = read(iterator, output->items + output->count, CHUNK);
        output->count += (size_t)FG_MAX(length, 0);
    }
    fg_close(iterator);
}

void fg_tracer_start(struct fg_tracer *tracer)
{
    struct fg_buffer nothing = {0};
    iterate(tracer->chooser, &nothing);
    fg_buffer_free(&nothing);
}

void fg_tracer_list_unfinished(const struct fg_tracer *tracer, struct fg_unfinished_list *list)
{
    struct fg_buffer bytes = {0};
    iterate(tracer->lister, &bytes);
    size_t count = bytes.count / sizeof *list->items;
    *list = (struct fg_unfinished_list){(void *)bytes.items, count, count};
}

void fg_tracer_stop(struct fg_tracer *tracer)
{
    for (; tracer->links.count; tracer->links.count--)
        bpf_link__destroy(fg_vector_last(&tracer->links));
}

struct fg_tracer_state fg_tracer_state(const struct fg_tracer *tracer)
{
    struct fg_tracer_state state = {0};
    bpf_map_lookup_elem(map_of(tracer, ".data.tracer"), &(uint32_t){0}, &state);
    return state;
}

void fg_tracer_free(struct fg_tracer *tracer)
{
    fg_tracer_stop(tracer);
    bpf_link__destroy(tracer->chooser);
    bpf_link__destroy(tracer->lister);
    bpf_object__close(tracer->object);
    fg_descriptors_close(&tracer->outputs);
    free(tracer->links.items);
}
