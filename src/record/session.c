#include "record/session.h"

#include "perf/convert.h"
#include "record/history.h"
#include "record/origin.h"

#include <assert.h>
#include <unistd.h>

enum {
    MIN_PAUSE = 1000 * 1000,
    MAX_PAUSE_WHILE_CHANGING = 10 * 1000 * 1000,
    MAX_PAUSE = 50 * 1000 * 1000,
    HIGHEST_PRIORITY = -20,
    CHECKPOINT_INTERVAL = 400 * 1000 * 1000,
};

#define SWEEP_INTERVAL (5 * FG_SECOND)

struct fg_session {
    struct fg_session_config config;
    struct fg_pipeline pipeline;
    struct fg_source_context context;
    struct fg_source *source; /* NULL once the recording is over */

    struct fg_pins pins;
    struct fg_runtime_tracker runtimes;
    struct fg_history history; /* of a continuous recording */
    struct fg_part *part;      /* or NULL */
    uint64_t last_sweep;

    int old_priority;
    bool has_priority;

    bool is_out_of_memory;
};

static void raise_file_limit(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

/* The cheapest that works. Where the options ask for particular perf events, BPF is not tried. */
static struct fg_source *choose_source(struct fg_source_context *context, struct fg_error *error)
{
    const struct fg_record_options *options = context->options;
    if (options->timed_count || options->keeps_wakers)
        return fg_bpf_source_new(context, error);
    struct fg_source *source = options->allocations ? fg_preload_source_new(context) : NULL;
    if (!source && (options->allocations || context->pipeline->recording.defaults.measure) &&
        !fg_record_needs_perf_events(options))
        source = fg_bpf_source_new(context, &(struct fg_error){0});
    if (source)
        return source;
    return options->allocations ? fg_heap_source_new(context) : fg_sampling_source_new(context);
}

static bool open_source(struct fg_session *session, struct fg_error *error)
{
    const struct fg_session_config *config = &session->config;
    struct fg_source_context *context = &session->context;
    *context = (struct fg_source_context){.options = config->options,
                                          .child = config->child,
                                          .jobs = config->jobs,
                                          .pipeline = &session->pipeline,
                                          .pins = &session->pins,
                                          .runtimes = &session->runtimes};
    session->source = choose_source(context, error);
    if (!session->source || !session->source->ops->open(session->source, error))
        return false;
    const struct fg_evsel *first = context->sampled.items[0];
    return !config->weight_field || fg_fields_check_weight(first->fields, fg_text_of(first->name),
                                                           config->weight_field, error);
}

static void connect_sinks(struct fg_session *session)
{
    struct fg_pipeline *pipeline = &session->pipeline;
    fg_pipeline_add_sink(pipeline, &session->pins.sink);
    fg_pipeline_add_sink(pipeline, &session->runtimes.sink);
    if (fg_record_is_continuous(session->config.options))
        fg_pipeline_add_sink(pipeline, &session->history.sink);
    if (session->config.trigger)
        fg_pipeline_add_sink(pipeline, session->config.trigger);
}

struct fg_session *fg_session_open(const struct fg_session_config *config, struct fg_error *error)
{
    assert(!config->defaults.event);
    struct fg_session *session = FG_NEW(struct fg_session, 1);
    struct fg_pipeline *pipeline = &session->pipeline;
    session->config = *config;
    bool is_ready = fg_pipeline_init(pipeline, config->symbols, error);
    pipeline->dsos.is_live = pipeline->dsos.is_own = pipeline->dsos.kernel.is_running = true;
    if (config->kernel)
        fg_kernel_borrow(&pipeline->dsos.kernel, config->kernel);
    pipeline->recording.defaults = config->defaults;
    fg_describe_origin(config->options, &pipeline->recording.description.origin);
    fg_pins_init(&session->pins, &pipeline->dsos);
    pipeline->processes.backing = &session->pins.backing;
    fg_runtime_tracker_init(&session->runtimes, fg_runtime_table, pipeline, &session->pins.roots);
    fg_history_init(&session->history, config->options->last, &pipeline->dsos);
    connect_sinks(session);
    raise_file_limit();
    if (is_ready && open_source(session, error))
        return session;
    fg_session_free(session);
    return NULL;
}

bool fg_session_begin_part(struct fg_session *session, struct fg_part_config config,
                           struct fg_error *error)
{
    struct fg_pipeline *pipeline = &session->pipeline;
    struct fg_history *history = &session->history;
    assert(!session->part &&
           (!pipeline->has_begun || fg_record_is_continuous(session->config.options)));
    struct fg_part *part = session->part = fg_part_open(config, &session->context, error);
    if (!part)
        return false;
    fg_pipeline_add_sink(pipeline, &part->sink);
    if (!pipeline->has_begun)
        return true;
    fg_history_advance(history, history->length ? fg_now() : pipeline->recording.end_time);
    fg_part_begin(part, pipeline, history->start);
    if (part->writer)
        fg_history_describe(history, fg_perf_writer_sink(part->writer));
    fg_history_replay(history, &part->sink);
    return true;
}

uint64_t fg_session_held(struct fg_session *session)
{
    uint64_t now = fg_now();
    fg_history_advance(&session->history, now);
    return now - session->history.start;
}

const struct fg_part *fg_session_part(const struct fg_session *session)
{
    return session->part;
}

/* Where it may, fgraph runs before the programs that it records, or a thousand threads would starve
 * it. */
bool fg_session_start(struct fg_session *session, struct fg_error *error)
{
    session->old_priority = getpriority(PRIO_PROCESS, 0);
    session->has_priority = setpriority(PRIO_PROCESS, 0, HIGHEST_PRIORITY) == 0;

    session->last_sweep = session->pipeline.recording.start_time = fg_now();
    fg_evlist_announce(&session->context.sampled, &session->pipeline);
    fg_pipeline_begin(&session->pipeline);
    if (session->part)
        fg_part_begin(session->part, &session->pipeline, session->pipeline.recording.start_time);
    session->source->ops->start(session->source);
    return fg_child_release(session->config.child, error);
}

/* Files must be pinned, and deep stacks read, while their processes are as they were. Most of that
 * happens early on. At other times each wake-up only takes CPU time from the program. */
static uint64_t choose_pause(const struct fg_recording *recording, uint64_t now)
{
    uint64_t calm = now - FG_MIN(now, FG_MAX(recording->last_change, recording->start_time));
    uint64_t while_changing = FG_MIN((now - recording->start_time) / 32, MAX_PAUSE_WHILE_CHANGING);
    return FG_MIN(FG_MAX(FG_MAX(while_changing, calm / 64), MIN_PAUSE), MAX_PAUSE);
}

static void add_notes(const struct fg_session *session)
{
    struct fg_part *part = session->part;
    struct fg_recording *recording = &part->recording;
    struct fg_profile *description = &recording->description;
    struct fg_number length =
        fg_number_duration((double)(recording->end_time - recording->start_time));
    if (session->is_out_of_memory)
        fg_profile_note(description, FG_WARNING,
                        "the recording stopped after %s, because fgraph was running out of memory, "
                        "and it has no inlined calls; raise the limit, or sample less often",
                        length.text);
    if (session->history.is_cut_short)
        fg_profile_note(description, FG_WARNING,
                        "only the last %s fitted in memory; sample less often, or use "
                        "--switch-output in place of --last",
                        length.text);
    if (session->config.options->allocations == FG_LIVE_ALLOCATIONS &&
        recording->start_time > session->pipeline.recording.start_time)
        fg_profile_note(description, FG_WARNING,
                        "the total and the peak lack the blocks from before these %s; for all that "
                        "is live, use fgraph record without --last or --switch-output",
                        length.text);
    if (recording->lost_records && !session->has_priority)
        fg_profile_note(
            description, FG_HINT, "%s, or the program with nice -n 19",
            geteuid() ? "without root fgraph has small buffers and no priority; run it with sudo"
                      : "fgraph could not raise its priority; run it with CAP_SYS_NICE");
    if (recording->defaults.event && !fg_part_is_saved(part))
        fg_profile_note(description, FG_HINT,
                        "drew only %s; to keep every event, save with -o FILE.data",
                        recording->defaults.event);
}

static void report(struct fg_session *session, struct fg_profile *description)
{
    session->source->ops->report(session->source, description);
    fg_runtime_tracker_report(&session->runtimes, description);
}

/* Gives the part its end, and all that there is to say about it by then. */
static void describe_part(struct fg_session *session)
{
    struct fg_part *part = session->part;
    part->recording.end_time = session->pipeline.recording.end_time;
    fg_runtime_tracker_check(&session->runtimes);
    fg_part_describe(part, &session->pipeline.recording.description);
    if (session->source)
        report(session, &part->recording.description);
    add_notes(session);
}

/* Reports take time, and settle early, so they are renewed ever more rarely. */
static void checkpoint(struct fg_session *session, uint64_t now)
{
    struct fg_part *part = session->part;
    if (!part->writer || now < part->last_checkpoint + CHECKPOINT_INTERVAL)
        return;
    part->recording.end_time = session->pipeline.recording.end_time = part->last_checkpoint = now;
    if (!(part->checkpoints & (part->checkpoints + 1)))
        describe_part(session);
    fg_perf_writer_checkpoint(part->writer);
    part->checkpoints++;
}

/* No record tells of the exit of a waker that is not itself recorded, and others may be lost. */
static void catch_up(struct fg_session *session, bool with_open_waits)
{
    struct fg_pipeline *pipeline = &session->pipeline;
    struct fg_ids gone = {0};
    fg_processes_list_gone(&pipeline->processes, &gone);
    session->source->ops->catch_up(session->source, with_open_waits);
    pipeline->recording.end_time = fg_now();
    for (size_t i = 0; i < gone.count; i++) {
        struct fg_event exit;
        if (fg_processes_make_exit(&pipeline->processes, gone.items[i],
                                   pipeline->recording.end_time, &exit))
            fg_pipeline_emit(pipeline, &exit);
    }
    free(gone.items);
    fg_pipeline_reap(pipeline, pipeline->recording.end_time);
}

/* Frees what only the forgotten past needed. A part would still refer to it. */
static void sweep(struct fg_session *session, uint64_t now)
{
    struct fg_history *history = &session->history;
    assert(!session->part);
    fg_history_advance(history, now);
    fg_history_keep_dsos(history);
    fg_symbolizer_sweep(&session->pipeline.symbolizer, history->start);
    fg_pins_sweep(&session->pins, history->start, &session->pipeline.unwinder);
    session->last_sweep = now;
}

static bool tend_part(struct fg_session *session, uint64_t now)
{
    const struct fg_part *part = session->part;
    session->is_out_of_memory = !fg_part_has_memory_to_finish(part);
    if (!session->is_out_of_memory)
        checkpoint(session, now);
    return !session->is_out_of_memory &&
           !(fg_part_is_saved(part) && fg_perf_writer_has_failed(part->writer));
}

bool fg_session_poll(struct fg_session *session)
{
    const struct fg_record_options *options = session->config.options;
    uint64_t elapsed = fg_now() - session->pipeline.recording.start_time;
    uint64_t duration = options->duration ? options->duration : UINT64_MAX;
    uint64_t pause =
        FG_MIN(FG_MAX(choose_pause(&session->pipeline.recording, fg_now()), options->min_pause),
               fg_runtime_tracker_max_pause(&session->runtimes));
    if (elapsed >= duration ||
        !fg_child_wait(session->config.child, FG_MIN(pause, duration - elapsed)) ||
        !session->source->ops->poll(session->source))
        return false;
    uint64_t now = fg_now();
    if (session->part)
        return tend_part(session, now);
    fg_history_advance(&session->history, now);
    if (now >= session->last_sweep + SWEEP_INTERVAL) {
        catch_up(session, false);
        sweep(session, now);
    }
    return true;
}

bool fg_session_snapshot(struct fg_session *session, struct fg_profile *profile,
                         struct fg_error *error)
{
    session->pipeline.recording.end_time = fg_now();
    describe_part(session);
    fg_symbolizer_refresh(&session->pipeline.symbolizer);
    return fg_part_snapshot(session->part, profile, error);
}

static bool finish_part(struct fg_session *session, struct fg_profile *profile,
                        struct fg_error *error)
{
    describe_part(session);
    fg_symbolizer_refresh(&session->pipeline.symbolizer);
    bool is_finished = fg_part_finish(session->part, profile, error);
    fg_pipeline_remove_last_sink(&session->pipeline);
    fg_part_free(session->part);
    session->part = NULL;
    return is_finished;
}

bool fg_session_end_part(struct fg_session *session, struct fg_profile *profile,
                         struct fg_error *error)
{
    catch_up(session, true);
    bool is_finished = finish_part(session, profile, error);
    sweep(session, session->pipeline.recording.end_time);
    return is_finished;
}

static void close_source(struct fg_session *session)
{
    if (session->source)
        session->source->ops->free(session->source);
    session->source = NULL;
}

/* The runtimes are detached last, because a command may write its perf map as it exits. Where no
 * sample came, `no_samples` may be set to the reason. */
static bool stop(struct fg_session *session, struct fg_error *no_samples, struct fg_error *error)
{
    struct fg_source *source = session->source;
    session->pipeline.recording.end_time = fg_now();
    bool is_stopped = source->ops->stop(source, error);
    if (!session->pipeline.recording.samples)
        source->ops->explain_no_samples(source, no_samples);
    fg_child_stop(session->config.child, session->is_out_of_memory);
    setpriority(PRIO_PROCESS, 0, session->old_priority);
    report(session, &session->pipeline.recording.description);
    close_source(session);
    fg_runtime_tracker_detach_all(&session->runtimes);
    session->pipeline.symbolizer.skips_dwarf = session->is_out_of_memory;
    return is_stopped;
}

bool fg_session_finish(struct fg_session *session, struct fg_profile *profile,
                       struct fg_error *error)
{
    struct fg_error no_samples = {.message = ""};
    if (!stop(session, &no_samples, error))
        return false;
    bool is_finished = finish_part(session, profile, error);
    if (!is_finished && *no_samples.message)
        *error = no_samples;
    return is_finished;
}

bool fg_session_ran_out_of_memory(const struct fg_session *session)
{
    return session->is_out_of_memory;
}

bool fg_session_salvage(struct fg_session *session)
{
    return session->part && fg_part_is_saved(session->part) &&
           fg_perf_writer_salvage(session->part->writer);
}

void fg_session_free(struct fg_session *session)
{
    if (!session)
        return;
    close_source(session);
    fg_runtime_tracker_detach_all(&session->runtimes);
    fg_part_free(session->part);
    fg_history_free(&session->history);
    fg_pipeline_free(&session->pipeline);
    fg_pins_free(&session->pins);
    fg_evlist_free(&session->context.sampled);
    fg_buffer_free(&session->context.tracing_data);
    free(session);
}
