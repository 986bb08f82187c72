#include "record/perf_events/sampler.h"

#include "record/perf_events/errors.h"
#include "record/perf_events/multiplexing.h"
#include "record/perf_events/synthesize.h"
#include "record/selection.h"

#include <unistd.h>

enum { MIN_RING_SIZE = 64 * 1024 };

static bool admit(void *context, const struct fg_perf_record *sample)
{
    struct fg_sampler *sampler = context;
    return !sampler->admit || sampler->admit(sampler, sample);
}

static void take(void *context, const struct fg_perf_record *record, struct fg_event *event)
{
    struct fg_sampler *sampler = context;
    sampler->take(sampler, record, event);
}

/* The mappings of a command come from the kernel, but those of running processes from /proc. */
bool fg_sampler_init(struct fg_sampler *sampler, bool needs_proc, struct fg_error *error)
{
    const struct fg_record_options *options = sampler->context->options;
    sampler->intake = (struct fg_intake){.pipeline = sampler->context->pipeline,
                                         .pins = sampler->context->pins,
                                         .evlist = &sampler->plan.evlist,
                                         .jobs = sampler->context->jobs,
                                         .deep_stacks.keeps_to_copy = options->stack_size,
                                         .admit = admit,
                                         .take = take,
                                         .repair = sampler->repair,
                                         .context = sampler};
    return ((fg_record_launches(options) && !needs_proc) || fg_proc_check(error)) &&
           fg_selection_check(options, error) && fg_plan_init(&sampler->plan, options, error);
}

static bool open_rings(struct fg_sampler *sampler, struct fg_error *error)
{
    const struct fg_record_options *options = sampler->context->options;
    const struct fg_ids *cpus = &sampler->targets.online;
    uint64_t given = options->ring_size;
    uint64_t wanted = given ? given : fg_plan_ring_size(&sampler->plan, cpus->count);
    if (!fg_rings_open(&sampler->rings, cpus, wanted, given ? given : MIN_RING_SIZE, error))
        return false;
    uint64_t size = sampler->rings.size;
    if (size >= wanted || !options->shares_locked_memory)
        return true;
    fg_rings_close(&sampler->rings);
    return fg_rings_open(&sampler->rings, cpus, size / 2, MIN_RING_SIZE, error);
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
    if (!fg_targets_init(&sampler->targets, plan, context->runtimes, error) ||
        !open_rings(sampler, error))
        return false;
    sampler->targets.awaits_exec = fg_child_awaits_exec(context->child, context->options);
    fg_plan_fit(plan, sampler->rings.size, sampler->rings.count,
                &context->pipeline->recording.description);
    if (!fg_targets_open(&sampler->targets, context->child->pid, &sampler->rings, error))
        return false;
    for (size_t i = 0; plan->swaps_contexts && i < sampler->targets.ids.count; i++)
        fg_uncloning_add(&sampler->uncloning, sampler->targets.ids.items[i]);
    sampler->intake.may_overlap = sampler->targets.may_overlap;
    fg_counters_open(&sampler->counters, &sampler->targets, sampler->spares_switches);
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

void fg_sampler_list_processes(const struct fg_sampler *sampler, struct fg_ids *processes)
{
    const struct fg_record_options *options = sampler->context->options;
    if (fg_record_launches(options))
        fg_vector_push(processes, sampler->context->child->pid);
    else if (fg_record_is_wide(options))
        fg_list_processes(processes);
    else
        fg_selection_list(options, processes);
}

static void list_running_processes(struct fg_sampler *sampler)
{
    const struct fg_record_options *options = sampler->context->options;
    struct fg_ids *processes = &sampler->processes;
    fg_sampler_list_processes(sampler, processes);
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
    sampler->drain = fg_drain_start(&sampler->rings, &sampler->plan.evlist);
    if (sampler->targets.awaits_exec)
        return;
    fg_descriptors_enable(&sampler->targets.events, true);
    fg_counters_start(&sampler->counters);
    list_running_processes(sampler);
    for (size_t i = 0; i < sampler->processes.count; i++)
        fg_synthesize_process(context->pipeline, sampler->processes.items[i]);
}

bool fg_sampler_poll(struct fg_source *source)
{
    struct fg_sampler *sampler = (struct fg_sampler *)source;
    const struct fg_batch *batch = fg_drain_take(sampler->drain);
    if (sampler->plan.swaps_contexts)
        fg_uncloning_follow(&sampler->uncloning, batch);
    fg_intake_add(&sampler->intake, batch);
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
    lost += sampler->known_losses;
    bool is_real = sampler->known_losses || fg_drain_has_seen_full_ring(sampler->drain) ||
                   lost > recording->samples / 100;
    if (is_real && lost > recording->lost_records)
        fg_pipeline_emit(pipeline, &(struct fg_event){.kind = FG_EVENT_LOST,
                                                      .fields = FG_HAS_TIME | FG_HAS_CPU,
                                                      .time = recording->end_time,
                                                      .count = lost - recording->lost_records});
}

void fg_sampler_catch_up(struct fg_source *source, bool with_open_waits)
{
    (void)with_open_waits;
    struct fg_sampler *sampler = (struct fg_sampler *)source;
    sampler->cpu_time = fg_counters_cpu_time(&sampler->counters);
    fg_sampler_poll(source);
    fg_intake_prune(&sampler->intake);
}

void fg_sampler_report(struct fg_source *source, struct fg_profile *description)
{
    const struct fg_sampler *sampler = (const struct fg_sampler *)source;
    const struct fg_recording *recording = &sampler->context->pipeline->recording;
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
    if (!fg_proc_is_mounted())
        fg_profile_note(description, FG_WARNING,
                        "/proc is not mounted, so some stacks are cut short and some frames are "
                        "not named; run mount -t proc proc /proc");
    fg_uncloning_report(&sampler->uncloning, description);
    fg_intake_report(&sampler->intake, description);
    fg_targets_note_denied(&sampler->targets, description);
    fg_note_partial_events(&sampler->targets, description);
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
    if (!fg_record_is_continuous(options)) /* They count from the start, and not for one part. */
        fg_counters_report(&sampler->counters, has_exited ? &child->usage : NULL,
                           &recording->description);
    sampler->cpu_time =
        has_exited ? fg_child_cpu_time(child) : fg_counters_cpu_time(&sampler->counters);
    sampler->missed_time =
        has_exited ? fg_counters_missed_time(&sampler->counters, &child->usage) : 0;
    if (has_exited && !fg_targets_have_exited(&sampler->targets))
        fg_profile_note(&recording->description, FG_HINT,
                        "the recording ended with the command, though some processes that it "
                        "started run on; record those with -p");

    fg_intake_add(&sampler->intake, fg_drain_take(sampler->drain));
    fg_intake_flush(&sampler->intake);
    emit_unreported_losses(sampler);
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
    fg_drain_free(sampler->drain);
    sampler->drain = NULL;
    fg_rings_close(&sampler->rings);
    fg_uncloning_close(&sampler->uncloning);
    fg_counters_close(&sampler->counters);
    fg_descriptors_close(&sampler->targets.events);
}

void fg_sampler_free(struct fg_sampler *sampler)
{
    fg_sampler_close(sampler);
    fg_targets_free(&sampler->targets);
    fg_intake_free(&sampler->intake);
    fg_tracepoints_free(&sampler->tracepoints);
    fg_plan_free(&sampler->plan);
    free(sampler->processes.items);
}
