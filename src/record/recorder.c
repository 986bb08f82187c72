#include "record/description.h"
#include "record/existing.h"
#include "record/recorder_state.h"
#include "record/sleepers.h"

#include <unistd.h>

enum {
    MIN_PAUSE = 1000 * 1000,
    MAX_PAUSE = 10 * 1000 * 1000,
    MIN_RING_SIZE = 64 * 1024,
    HIGHEST_PRIORITY = -20
};

static void raise_file_limit(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

/* A command's own mappings come from the kernel, but all else is read from /proc. */
static bool check_proc(const struct fg_record_options *options, struct fg_error *error)
{
    char link[32] = "";
    return (fg_record_launches(options) && !options->allocations) ||
           (readlink("/proc/self", link, sizeof link - 1) > 0 &&
            strtol(link, NULL, 10) == getpid()) ||
           fg_fail(error, "/proc is missing, or is that of another pid namespace; start fgraph "
                          "with unshare --mount-proc");
}

static bool open_rings(struct fg_recorder *recorder, struct fg_error *error)
{
    const struct fg_ids *cpus = &recorder->targets.online;
    uint64_t given = recorder->options->ring_size;
    recorder->rings =
        fg_rings_open(cpus, given ? given : fg_plan_ring_size(&recorder->plan, cpus->count),
                      given ? given : MIN_RING_SIZE, error);
    return recorder->rings;
}

static bool open_outlet(struct fg_recorder *recorder, struct fg_error *error)
{
    struct fg_consumer *consumer = &recorder->consumer;
    const struct fg_perf_events *events = &consumer->events;
    FILE *data = recorder->recording->data;
    consumer->dsos.is_live = consumer->dsos.is_own = consumer->dsos.kernel.is_running = true;
    consumer->sites.saves = data;
    recorder->outlet.consumer = consumer;
    fg_relay_init(&recorder->relay, &recorder->plan, &recorder->outlet);
    recorder->relay.may_repeat = recorder->targets.may_overlap;
    struct fg_buffer formats = {0};
    if (recorder->plan.tracefs.format_count)
        fg_tracefs_describe(&recorder->plan.tracefs, &formats);
    fg_tracepoints_load(&consumer->tracepoints, fg_buffer_text(&formats));
    fg_buffer_free(&formats);
    if (recorder->options->event_count && events->list.count > 1 && !consumer->options.measure)
        consumer->options.event = events->list.items[0]->name;
    if (!fg_consumer_check_weight(consumer, events->list.items[0], error))
        return false;
    return !data || (recorder->outlet.file = fg_data_file_open(
                         data, events, !recorder->options->is_uncompressed, error));
}

static bool prepare(struct fg_recorder *recorder, struct fg_error *error)
{
    raise_file_limit();
    if (!check_proc(recorder->options, error) ||
        !fg_plan_init(&recorder->plan, recorder->options, recorder->consumer.options.measure,
                      error) ||
        !fg_targets_init(&recorder->targets, recorder->options, error) ||
        !open_rings(recorder, error))
        return false;
    fg_plan_fit(&recorder->plan, fg_rings_size(recorder->rings), recorder->consumer.profile);
    if (!fg_targets_open(&recorder->targets, recorder->recording->child->pid, &recorder->plan,
                         recorder->rings, error) ||
        !open_outlet(recorder, error))
        return false;
    fg_totals_open(&recorder->totals, &recorder->targets, &recorder->plan);
    if (recorder->plan.sees_kernel && !recorder->options->allocations)
        fg_send_kernel(&recorder->outlet);
    return true;
}

static void list_recorded_processes(const struct fg_record_options *options,
                                    struct fg_ids *processes)
{
    if (fg_record_is_wide(options))
        fg_list_processes(processes);
    for (size_t i = 0; i < options->processes.count + options->threads.count; i++) {
        int32_t pid = fg_process_of(i < options->processes.count
                                        ? options->processes.items[i]
                                        : options->threads.items[i - options->processes.count]);
        if (!fg_ids_hold(processes, pid))
            fg_vector_push(processes, pid);
    }
}

static void look_for_sleepers(struct fg_recorder *recorder, int32_t pid,
                              struct fg_sleepers *sleepers)
{
    struct fg_ids threads = {0};
    if (recorder->consumer.options.measure && fg_targets_cgroups_hold(&recorder->targets, pid))
        fg_list_threads(pid, &threads);
    for (size_t i = 0; i < threads.count; i++) {
        if (fg_record_is_wide(recorder->options) ||
            fg_ids_hold(&recorder->targets.ids, threads.items[i]))
            fg_sleepers_look_at(sleepers, &recorder->consumer, pid, threads.items[i]);
    }
    free(threads.items);
}

/* What was there is read once the events are on, so that no change falls in between. */
static void attach(struct fg_recorder *recorder)
{
    fg_descriptors_enable(&recorder->targets.events, true);
    fg_totals_start(&recorder->totals);
    struct fg_ids processes = {0};
    struct fg_sleepers sleepers = {0};
    list_recorded_processes(recorder->options, &processes);
    for (size_t i = 0; i < processes.count; i++) {
        if (!fg_send_process(&recorder->outlet, processes.items[i]))
            fg_map_at(&recorder->relay.hidden, (uint32_t)processes.items[i]);
        look_for_sleepers(recorder, processes.items[i], &sleepers);
    }
    struct fg_text records = fg_rings_take(recorder->rings);
    fg_sleepers_send(&sleepers, &recorder->outlet, recorder->consumer.start_time, records,
                     &recorder->plan.events);
    fg_relay_take(&recorder->relay, records);
    fg_sleepers_free(&sleepers);
    free(processes.items);
}

/* Pauses start short, since a program maps its files and first reaches its depths early on. */
static void follow(struct fg_recorder *recorder)
{
    const struct fg_record_options *options = recorder->options;
    uint64_t start = recorder->consumer.start_time,
             length = options->duration ? options->duration : UINT64_MAX;
    for (uint64_t elapsed; (elapsed = fg_now() - start) < length;) {
        uint64_t pause = FG_MIN(FG_MAX(elapsed / 32, MIN_PAUSE), MAX_PAUSE);
        if (!fg_child_wait(recorder->recording->child, FG_MIN(pause, length - elapsed)) ||
            (fg_record_attaches(options) && fg_targets_are_gone(&recorder->targets)) ||
            (recorder->outlet.file && fg_data_file_has_failed(recorder->outlet.file)))
            return;
        fg_relay_take(&recorder->relay, fg_rings_take(recorder->rings));
    }
}

static void stop(struct fg_recorder *recorder)
{
    const struct fg_child *child = recorder->recording->child;
    recorder->consumer.end_time = fg_now();
    fg_descriptors_enable(&recorder->targets.events, false);
    bool has_exited = fg_record_launches(recorder->options) && !child->pid;
    fg_totals_report(&recorder->totals, has_exited ? &child->usage : NULL,
                     recorder->consumer.profile);
    recorder->unseen_time =
        has_exited ? fg_totals_unseen_time(&recorder->totals, &child->usage) : 0;
    recorder->left_children = has_exited && !fg_targets_are_gone(&recorder->targets);
    fg_relay_take(&recorder->relay, fg_rings_take(recorder->rings));
    /* At high rates the kernel counts a few as lost though no ring was ever full. */
    uint64_t lost = fg_targets_losses(&recorder->targets);
    bool is_real = fg_rings_have_filled(recorder->rings) || lost > recorder->consumer.samples / 100;
    fg_relay_finish(&recorder->relay, is_real ? lost : 0, recorder->consumer.end_time);
}

/* Where it may, fgraph goes before the programs that it records, or a thousand threads would starve
 * it. */
static bool run(struct fg_recorder *recorder, struct fg_error *error)
{
    int priority = getpriority(PRIO_PROCESS, 0);
    recorder->goes_first = setpriority(PRIO_PROCESS, 0, HIGHEST_PRIORITY) == 0;
    fg_rings_watch(recorder->rings, &recorder->plan.events);
    recorder->consumer.start_time = fg_now();
    if (!fg_record_launches(recorder->options))
        attach(recorder);
    bool has_started = fg_child_release(recorder->recording->child, error);
    if (has_started) {
        recorder->recording->on_start(recorder->options);
        follow(recorder);
        stop(recorder);
        fg_child_stop(recorder->recording->child);
    }
    setpriority(PRIO_PROCESS, 0, priority);
    return has_started;
}

/* A recording that has samples is saved, even if they make no graph as things were asked. */
static bool finish(struct fg_recorder *recorder, struct fg_error *error)
{
    struct fg_consumer *consumer = &recorder->consumer;
    fg_recorder_note_gaps(recorder);
    size_t own_notes = consumer->profile->notes.count;
    if (!fg_consumer_finish(consumer, error)) {
        if (!consumer->samples)
            return !consumer->options.measure && fg_recorder_explain_emptiness(recorder, error);
        if (!recorder->outlet.file)
            return false;
        fg_profile_note(consumer->profile, FG_HINT, "%s", error->message);
        consumer->options.event = NULL;
    }
    if (!recorder->outlet.file)
        return fg_profile_check(consumer->profile, error);
    fg_describe_recording(recorder->outlet.file, &recorder->plan, consumer, own_notes);
    return fg_data_file_finish(recorder->outlet.file, error);
}

bool fg_record(const struct fg_recording *recording, struct fg_profile *profile,
               struct fg_error *error)
{
    struct fg_recorder *recorder = FG_NEW(struct fg_recorder, 1);
    *recorder = (struct fg_recorder){recording, recording->options};
    fg_name_origin(recording->options, &profile->origin);
    bool has_run = fg_consumer_init(&recorder->consumer, profile, recording->reading, error) &&
                   prepare(recorder, error) && run(recorder, error);
    fg_rings_close(recorder->rings);
    fg_totals_close(&recorder->totals);
    fg_targets_free(&recorder->targets);
    bool done = has_run && finish(recorder, error);
    fg_data_file_free(recorder->outlet.file);
    fg_buffer_free(&recorder->outlet.record);
    fg_relay_free(&recorder->relay);
    fg_consumer_free(&recorder->consumer);
    fg_plan_free(&recorder->plan);
    free(recorder);
    return done;
}
