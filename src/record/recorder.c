#include "record/recorder.h"

#include "base/number.h"
#include "record/description.h"
#include "record/existing.h"
#include "record/refusal.h"
#include "record/relay.h"
#include "record/sleepers.h"
#include "record/totals.h"

#include <sys/utsname.h>
#include <unistd.h>

enum {
    SHORTEST_PAUSE = 1000 * 1000,
    LONGEST_PAUSE = 10 * 1000 * 1000,
    LEAST_RING_SIZE = 64 * 1024,
    HIGHEST_PRIORITY = -20
};

struct recorder {
    const struct fg_recording *recording;
    const struct fg_record_options *options;
    struct fg_plan plan;
    struct fg_targets targets;
    struct fg_rings *rings;
    struct fg_totals totals;
    struct fg_relay relay;
    struct fg_outlet outlet;
    struct fg_consumer consumer;
    bool goes_first;
};

static void raise_file_limit(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

static bool open_rings(struct recorder *recorder, struct fg_error *error)
{
    const struct fg_ids *cpus = &recorder->targets.online;
    uint64_t given = recorder->options->ring_size;
    recorder->rings =
        fg_rings_open(cpus, given ? given : fg_plan_ring_size(&recorder->plan, cpus->count),
                      given ? given : LEAST_RING_SIZE, error);
    return recorder->rings;
}

static bool open_outlet(struct recorder *recorder, struct fg_error *error)
{
    struct fg_consumer *consumer = &recorder->consumer;
    const struct fg_perf_events *events = &consumer->events;
    FILE *data = recorder->recording->data;
    consumer->objects.is_live = consumer->objects.is_own = consumer->objects.kernel.is_running =
        true;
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
    return !data || (recorder->outlet.file = fg_data_file_open(
                         data, events, !recorder->options->is_uncompressed, error));
}

static bool prepare(struct recorder *recorder, struct fg_error *error)
{
    raise_file_limit();
    if (!fg_plan_init(&recorder->plan, recorder->options, recorder->consumer.options.measure,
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

static void look_for_sleepers(struct recorder *recorder, int32_t pid, struct fg_sleepers *sleepers)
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
static void attach(struct recorder *recorder)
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
static void follow(struct recorder *recorder)
{
    const struct fg_record_options *options = recorder->options;
    uint64_t start = recorder->consumer.start_time,
             length = options->duration ? options->duration : UINT64_MAX;
    for (uint64_t elapsed; (elapsed = fg_now() - start) < length;) {
        uint64_t pause = FG_MIN(FG_MAX(elapsed / 32, SHORTEST_PAUSE), LONGEST_PAUSE);
        if (!fg_child_wait(recorder->recording->child, FG_MIN(pause, length - elapsed)) ||
            (fg_record_attaches(options) && fg_targets_are_gone(&recorder->targets)) ||
            (recorder->outlet.file && fg_data_file_has_failed(recorder->outlet.file)))
            return;
        fg_relay_take(&recorder->relay, fg_rings_take(recorder->rings));
    }
}

static void stop(struct recorder *recorder)
{
    const struct fg_child *child = recorder->recording->child;
    recorder->consumer.end_time = fg_now();
    fg_descriptors_enable(&recorder->targets.events, false);
    fg_totals_report(&recorder->totals,
                     fg_record_launches(recorder->options) && !child->pid ? &child->usage : NULL,
                     recorder->consumer.profile);
    fg_relay_take(&recorder->relay, fg_rings_take(recorder->rings));
    fg_relay_finish(&recorder->relay, fg_targets_losses(&recorder->targets),
                    recorder->consumer.end_time);
}

/* Where it may, fgraph goes before the programs that it records, or a thousand threads would starve
 * it. */
static bool run(struct recorder *recorder, struct fg_error *error)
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

static void note_gaps(const struct recorder *recorder)
{
    struct fg_profile *profile = recorder->consumer.profile;
    const struct fg_relay *relay = &recorder->relay;
    bool has_user_only =
        !recorder->plan.sees_kernel && recorder->consumer.options.measure != FG_MEASURE_WAITS;
    char *ways = has_user_only ? fg_ways_to_gain(1) : NULL;
    if (ways)
        fg_profile_note(profile, FG_WARNING,
                        "kernel frames are missing, and so is the time spent in the kernel; %s",
                        ways);
    free(ways);
    if (recorder->consumer.mishaps.lost && !recorder->goes_first)
        fg_profile_note(profile, FG_HINT,
                        "hundreds of busy threads can keep fgraph from running; start it with "
                        "sudo, or the program with nice -n 19");
    if (relay->hidden_samples)
        fg_profile_note(profile, FG_WARNING,
                        "%s of the samples are of processes whose maps cannot be read, and so have "
                        "no names; run fgraph with sudo, or with CAP_SYS_PTRACE",
                        fg_number_share(relay->hidden_samples, recorder->consumer.samples).text);
    if (relay->foreign_samples)
        fg_profile_note(profile, FG_WARNING,
                        "%s of the samples are of processes outside this pid namespace, and are "
                        "drawn as swapper; share the host's, "
                        "with docker run --pid host",
                        fg_number_share(relay->foreign_samples, recorder->consumer.samples).text);
    if (relay->allocations.unplaced)
        fg_profile_note(profile, FG_WARNING,
                        "%s block%s from posix_memalign may have been freed unseen, since the "
                        "address was gone before it could be read",
                        fg_number_grouped(relay->allocations.unplaced).text,
                        fg_plural(relay->allocations.unplaced));
    if (relay->chains.not_unwound)
        fg_profile_note(
            profile, FG_WARNING,
            "%s of the stacks are of 32-bit code, which is followed by frame pointer alone; build "
            "it with -fno-omit-frame-pointer",
            fg_number_share(relay->chains.not_unwound, recorder->consumer.samples).text);
    if (recorder->consumer.options.event && !recorder->outlet.file)
        fg_profile_note(profile, FG_HINT,
                        "drew only %s; to keep every event, save with -o FILE.data",
                        recorder->consumer.options.event);
}

static void name_origin(const struct fg_record_options *options, struct fg_origin *origin)
{
    struct fg_buffer text = {0}, name = {0};
    for (size_t i = 0; fg_record_launches(options) && options->command[i]; i++)
        fg_buffer_printf(&text, "%s%s", i ? " " : "", options->command[i]);
    for (size_t i = 0; i < options->processes.count + options->threads.count; i++) {
        bool is_process = i < options->processes.count;
        int32_t id = is_process ? options->processes.items[i]
                                : options->threads.items[i - options->processes.count];
        fg_buffer_printf(&text, "%s%s (%s %d)", i ? ", " : "",
                         fg_system_read(&name, "/proc/%d/comm", id).data,
                         is_process ? "pid" : "tid", id);
    }
    if (fg_record_is_wide(options))
        fg_buffer_printf(&text, options->cgroups ? "cgroup %s" : "all processes%s",
                         options->cgroups ? options->cgroups : "");
    origin->command = fg_text_copy(fg_buffer_text(&text));
    struct utsname system;
    if (uname(&system) == 0)
        origin->host = fg_format("%s", system.nodename);
    fg_buffer_free(&text);
    fg_buffer_free(&name);
}

static bool explain_emptiness(const struct recorder *recorder, struct fg_error *error)
{
    const struct fg_record_options *options = recorder->options;
    const char *event = recorder->consumer.events.list.items[0]->name;
    if (options->allocations)
        return fg_fail(
            error, "no samples: nothing called malloc; for other allocators, try -e page-faults");
    if (recorder->relay.idle_samples)
        return fg_fail(error, "no samples: the CPUs were idle throughout; --idle draws that too");
    if (options->event_count)
        return fg_fail(error, "no samples of %s; record a longer run, or sample more often", event);
    return fg_fail(error, "no samples: it used next to no CPU time; record a longer run, sample "
                          "more often with -F, or see where it waits with --off-cpu");
}

static bool finish(struct recorder *recorder, struct fg_error *error)
{
    struct fg_consumer *consumer = &recorder->consumer;
    note_gaps(recorder);
    size_t own_notes = consumer->profile->notes.count;
    if (!fg_consumer_finish(consumer, error))
        return !consumer->samples && !consumer->options.measure &&
               explain_emptiness(recorder, error);
    if (!fg_profile_check(consumer->profile, error))
        return false;
    if (!recorder->outlet.file)
        return true;
    fg_describe_recording(recorder->outlet.file, &recorder->plan, consumer, own_notes);
    return fg_data_file_finish(recorder->outlet.file, error);
}

bool fg_record(const struct fg_recording *recording, struct fg_profile *profile,
               struct fg_error *error)
{
    struct recorder *recorder = FG_NEW(struct recorder, 1);
    *recorder = (struct recorder){recording, recording->options};
    name_origin(recording->options, &profile->origin);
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
