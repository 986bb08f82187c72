#include "record/perf_events/sampler.h"

#include "perf/callchain.h"
#include "perf/convert.h"
#include "record/perf_events/errors.h"
#include "record/perf_events/multiplexing.h"
#include "record/perf_events/synthesize.h"
#include "record/selection.h"

#include <unistd.h>

enum { MIN_RING_SIZE = 64 * 1024 };

static void take_in_order(void *context, struct fg_text bytes)
{
    struct fg_sampler *sampler = context;
    struct fg_perf_record record;
    struct fg_event event;
    fg_perf_record_open(&record, bytes, false);
    if (!fg_perf_record_decode(&record, &sampler->plan.evlist)) {
        sampler->damaged++;
        return;
    }
    if (!fg_perf_record_to_event(&record, &event) ||
        (sampler->targets.may_overlap &&
         fg_duplicates_check(&sampler->duplicates, &record, &event)))
        return;
    fg_pipeline_prepare(sampler->context->pipeline, &event);
    sampler->take(sampler, &record, &event);
}

static bool check_proc(struct fg_error *error)
{
    char link[32] = "";
    return (readlink("/proc/self", link, sizeof link - 1) > 0 &&
            strtol(link, NULL, 10) == getpid()) ||
           fg_fail(error, "/proc is missing, or is that of another pid namespace; start fgraph "
                          "with unshare --mount-proc");
}

/* The mappings of a command come from the kernel, but those of running processes from /proc. */
bool fg_sampler_init(struct fg_sampler *sampler, bool needs_proc, struct fg_error *error)
{
    const struct fg_record_options *options = sampler->context->options;
    sampler->order = (struct fg_order){.deliver = take_in_order, .context = sampler};
    return ((fg_record_launches(options) && !needs_proc) || check_proc(error)) &&
           fg_selection_check(options, error) && fg_plan_init(&sampler->plan, options, error);
}

static bool open_rings(struct fg_sampler *sampler, struct fg_error *error)
{
    const struct fg_record_options *options = sampler->context->options;
    const struct fg_ids *cpus = &sampler->targets.online;
    uint64_t given = options->ring_size;
    uint64_t wanted = given ? given : fg_plan_ring_size(&sampler->plan, cpus->count);
    sampler->rings = fg_rings_open(cpus, wanted, given ? given : MIN_RING_SIZE, error);
    uint64_t size = sampler->rings ? fg_rings_size(sampler->rings) : wanted;
    if (size < wanted && options->shares_locked_memory) {
        fg_rings_close(sampler->rings);
        sampler->rings = fg_rings_open(cpus, size / 2, MIN_RING_SIZE, error);
    }
    return sampler->rings;
}

static void describe_tracepoints(struct fg_sampler *sampler)
{
    struct fg_plan *plan = &sampler->plan;
    struct fg_buffer tracing_data = {0};
    fg_tracefs_tracing_data(&plan->tracefs, &tracing_data);
    fg_tracepoints_load(&sampler->tracepoints, fg_buffer_text(&tracing_data));
    fg_buffer_free(&tracing_data);
    for (size_t i = 0; i < plan->evlist.count; i++)
        fg_tracepoints_describe(&sampler->tracepoints, plan->evlist.items[i]);
}

bool fg_sampler_open(struct fg_sampler *sampler, struct fg_error *error)
{
    const struct fg_source_context *context = sampler->context;
    struct fg_plan *plan = &sampler->plan;
    fg_plan_add_tracking(plan);
    if (!fg_targets_init(&sampler->targets, plan, error) || !open_rings(sampler, error))
        return false;
    fg_plan_fit(plan, fg_rings_size(sampler->rings), &context->pipeline->recording.description);
    if (!fg_targets_open(&sampler->targets, context->child->pid, sampler->rings, error))
        return false;
    fg_counters_open(&sampler->counters, &sampler->targets);
    describe_tracepoints(sampler);
    return true;
}

void fg_sampler_announce(struct fg_sampler *sampler, const char *name, struct perf_event_attr attr,
                         const struct fg_fields *fields)
{
    struct fg_evlist *sampled = &sampler->context->sampled;
    if (fg_evlist_find_named(sampled, fg_text_of(name)))
        return;
    struct fg_evsel *evsel = fg_evlist_add(sampled, &attr);
    fg_evsel_rename(evsel, fg_text_of(name));
    evsel->fields = fields;
}

static void list_running_processes(const struct fg_record_options *options,
                                   struct fg_ids *processes)
{
    if (fg_record_is_wide(options))
        fg_list_processes(processes);
    else
        fg_selection_list(options, processes);
    for (size_t i = 0; i < options->threads.count; i++) {
        int32_t pid = fg_proc_pid_of_thread(options->threads.items[i]);
        if (!fg_ids_contain(processes, pid))
            fg_vector_push(processes, pid);
    }
}

/* A command's events turn themselves on at its exec. Running processes are read from /proc after
 * the events are on, so that no change falls in between. */
void fg_sampler_start(struct fg_source *source)
{
    struct fg_sampler *sampler = (struct fg_sampler *)source;
    const struct fg_source_context *context = sampler->context;
    fg_rings_watch(sampler->rings, &sampler->plan.evlist);
    if (fg_record_launches(context->options))
        return;
    fg_descriptors_enable(&sampler->targets.events, true);
    fg_counters_start(&sampler->counters);
    list_running_processes(context->options, &sampler->processes);
    for (size_t i = 0; i < sampler->processes.count; i++)
        fg_synthesize_process(context->pipeline, sampler->processes.items[i]);
}

/* The kernel's copy of a stack ends at the first page that was never touched, as in the middle of a
 * large buffer. Reading such pages maps the shared zero page, which costs the process nothing and
 * lets later copies get past them. */
static void fill_stack_hole(struct fg_sampler *sampler, const struct fg_perf_record *record)
{
    const struct fg_arch *arch = sampler->context->pipeline->unwinder.arch;
    size_t copied = fg_cursor_left(&record->stack), wanted = record->evsel->attr.sample_stack_user;
    uint64_t top, page = (uint64_t)sysconf(_SC_PAGESIZE);
    if (copied >= wanted ||
        !fg_perf_record_register(record, arch->perf_numbers[arch->stack_pointer], &top) ||
        (copied && (top + copied) % page))
        return;
    uint64_t hole = fg_hash_pair((uint32_t)record->tid, (top + copied) / page);
    if (sampler->recent_holes[hole % FG_RECENT_HOLES] == hole)
        return;
    sampler->recent_holes[hole % FG_RECENT_HOLES] = hole;
    char *scratch = fg_reallocate(NULL, wanted, 1);
    fg_proc_read_memory(record->tid, top, scratch, wanted);
    free(scratch);
}

void fg_sampler_unwind(struct fg_sampler *sampler, const struct fg_perf_record *record,
                       struct fg_event *sample)
{
    fg_callchain_resolve(sampler->context->pipeline, record, sample, &sampler->frames);
    if (sample->stack.defects & FG_DEFECT_TRUNCATED)
        fill_stack_hole(sampler, record);
    sampler->not_unwound += (sample->stack.defects & FG_DEFECT_NOT_UNWOUND) != 0;
    sampler->unreadable += sample->process->has_unreadable_maps;
}

/* Files are pinned before any sample is unwound, while their processes are most likely alive. */
static void pin_mapped_files(struct fg_sampler *sampler, struct fg_text records)
{
    struct fg_event event;
    for (struct fg_perf_record record; fg_perf_record_take(&records, false, &record);) {
        if (record.type == PERF_RECORD_MMAP2 &&
            fg_perf_record_decode(&record, &sampler->plan.evlist) &&
            fg_perf_record_to_event(&record, &event))
            fg_pins_add(sampler->context->pins, &event);
    }
}

void fg_sampler_take_records(struct fg_sampler *sampler, struct fg_text records)
{
    pin_mapped_files(sampler, records);
    for (struct fg_perf_record record; fg_perf_record_take(&records, false, &record);) {
        if (record.type == FG_RECORD_FINISHED_ROUND)
            fg_order_end_round(&sampler->order);
        else if (fg_perf_record_identify(&record, &sampler->plan.evlist))
            fg_order_add(&sampler->order, record.time, record.bytes);
        else
            sampler->damaged++;
    }
}

bool fg_sampler_poll(struct fg_source *source)
{
    struct fg_sampler *sampler = (struct fg_sampler *)source;
    fg_sampler_take_records(sampler, fg_rings_take(sampler->rings));
    return !fg_record_attaches(sampler->context->options) ||
           !fg_targets_have_exited(&sampler->targets);
}

/* A ring buffer reports a loss only before its next record, and there may have been none. At high
 * rates the kernel also counts a few records as lost though no ring was ever full. */
static void emit_unreported_losses(struct fg_sampler *sampler)
{
    struct fg_pipeline *pipeline = sampler->context->pipeline;
    const struct fg_recording *recording = &pipeline->recording;
    uint64_t lost = fg_targets_losses(&sampler->targets);
    bool is_real = fg_rings_have_filled(sampler->rings) || lost > recording->samples / 100;
    if (is_real && lost > recording->lost_records)
        fg_pipeline_emit(pipeline, &(struct fg_event){.kind = FG_EVENT_LOST,
                                                      .fields = FG_HAS_TIME | FG_HAS_CPU,
                                                      .time = recording->end_time,
                                                      .count = lost - recording->lost_records});
}

static void note_gaps(const struct fg_sampler *sampler, struct fg_recording *recording)
{
    struct fg_profile *description = &recording->description;
    if (!sampler->plan.sees_kernel && recording->defaults.measure != FG_MEASURE_WAITS) {
        char *advice = fg_permission_advice(1);
        fg_profile_note(description, FG_WARNING,
                        "kernel frames are missing, and so is the time spent in the kernel; %s",
                        advice);
        free(advice);
    }
    if (sampler->missed_time)
        fg_profile_note(
            description, FG_WARNING,
            "%s of CPU time is missing, since the kernel stops recording a program that "
            "is setuid, has capabilities or cannot be read; %s",
            fg_number_duration((double)sampler->missed_time).text,
            geteuid() ? "record with sudo" : "record the whole machine with -a");
    if (sampler->unreadable)
        fg_profile_note(description, FG_WARNING,
                        "%s of the samples are of processes whose maps cannot be read, and so have "
                        "no names; run fgraph with %sCAP_SYS_PTRACE",
                        fg_number_share(sampler->unreadable, recording->samples).text,
                        fg_sudo_or());
    if (sampler->not_unwound)
        fg_profile_note(description, FG_WARNING,
                        "%s of the stacks are of 32-bit code, which is followed by frame pointer "
                        "alone; build it with -fno-omit-frame-pointer",
                        fg_number_share(sampler->not_unwound, recording->samples).text);
    if (sampler->damaged)
        fg_profile_note(description, FG_WARNING, "skipped %s record%s that could not be decoded",
                        fg_number_grouped(sampler->damaged).text, fg_plural(sampler->damaged));
}

bool fg_sampler_stop(struct fg_source *source, struct fg_error *error)
{
    (void)error;
    struct fg_sampler *sampler = (struct fg_sampler *)source;
    const struct fg_child *child = sampler->context->child;
    struct fg_recording *recording = &sampler->context->pipeline->recording;
    fg_descriptors_enable(&sampler->targets.events, false);
    /* The command's usage includes that of its children. */
    const struct fg_record_options *options = sampler->context->options;
    bool has_exited = fg_record_launches(options) && !child->pid && !options->excludes_children;
    fg_counters_report(&sampler->counters, has_exited ? &child->usage : NULL,
                       &recording->description);
    sampler->missed_time =
        has_exited ? fg_counters_missed_time(&sampler->counters, &child->usage) : 0;
    if (has_exited && !fg_targets_have_exited(&sampler->targets))
        fg_profile_note(&recording->description, FG_HINT,
                        "the recording ended with the command, though some processes that it "
                        "started run on; record those with -p");

    fg_sampler_take_records(sampler, fg_rings_take(sampler->rings));
    fg_order_flush(&sampler->order);
    emit_unreported_losses(sampler);
    note_gaps(sampler, recording);
    fg_targets_note_denied(&sampler->targets, &recording->description);
    fg_note_partial_events(&sampler->targets, &recording->description);
    return true;
}

bool fg_sampler_explain_no_samples(const struct fg_sampler *sampler, struct fg_error *error)
{
    bool has_reason = sampler->context->pipeline->recording.lost_records || sampler->missed_time;
    if (has_reason)
        fg_error_set(error, "no samples, for the reason above");
    return has_reason;
}

void fg_sampler_close(struct fg_sampler *sampler)
{
    fg_rings_close(sampler->rings);
    sampler->rings = NULL;
    fg_counters_close(&sampler->counters);
    fg_descriptors_close(&sampler->targets.events);
}

void fg_sampler_free(struct fg_sampler *sampler)
{
    fg_sampler_close(sampler);
    fg_targets_free(&sampler->targets);
    fg_order_free(&sampler->order);
    fg_duplicates_free(&sampler->duplicates);
    fg_tracepoints_free(&sampler->tracepoints);
    fg_plan_free(&sampler->plan);
    free(sampler->processes.items);
    free(sampler->frames.items);
}
