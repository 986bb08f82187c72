#include "record/session.h"

#include "perf/convert.h"
#include "perf/writer.h"
#include "record/selection.h"
#include "record/sources.h"
#include "runtime/tracker.h"

#include <assert.h>
#include <sys/utsname.h>
#include <unistd.h>

enum {
    MIN_PAUSE = 1000 * 1000,
    MAX_PAUSE_WHILE_CHANGING = 10 * 1000 * 1000,
    MAX_PAUSE = 50 * 1000 * 1000,
    HIGHEST_PRIORITY = -20,
    MIN_MEMORY_TO_FINISH = 8 << 20,
};

struct fg_session {
    struct fg_session_config config;
    struct fg_pipeline pipeline;
    struct fg_source_context context;
    struct fg_source *source; /* NULL once the recording is over */

    struct fg_pins pins;
    struct fg_runtime_tracker runtimes;
    struct fg_perf_writer *writer; /* or NULL */

    int old_priority;
    bool has_priority;

    bool is_out_of_memory;
};

static void describe_cpus(const struct fg_ids *cpus, struct fg_buffer *text)
{
    enum { MAX_LISTED = 8 };
    if (cpus->count > MAX_LISTED) {
        fg_buffer_printf(text, " on %zu CPUs", cpus->count);
        return;
    }
    for (size_t i = 0; i < cpus->count; i++)
        fg_buffer_printf(text, i ? ",%d" : " on CPU %d", cpus->items[i]);
}

/* Says what is being recorded, and where. */
static void describe_origin(const struct fg_record_options *options, struct fg_origin *origin)
{
    struct fg_buffer text = {0};
    for (size_t i = 0; fg_record_launches(options) && options->command[i]; i++)
        fg_buffer_add_words(&text, fg_text_of(options->command[i]));
    fg_selection_describe(options, &text);
    if (fg_record_is_wide(options))
        fg_buffer_printf(&text, options->cgroups ? "cgroup %s" : "all processes%s",
                         options->cgroups ? options->cgroups : "");
    describe_cpus(&options->cpus, &text);
    origin->command = fg_text_copy(fg_buffer_text(&text));
    struct utsname system;
    if (uname(&system) == 0)
        origin->host = fg_format("%s", system.nodename);
    fg_buffer_free(&text);
}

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

static bool connect_sinks(struct fg_session *session, struct fg_error *error)
{
    const struct fg_session_config *config = &session->config;
    struct fg_pipeline *pipeline = &session->pipeline;
    fg_pipeline_add_sink(pipeline, &session->pins.sink);
    fg_pipeline_add_sink(pipeline, &session->runtimes.sink);
    fg_pipeline_add_sink(pipeline, config->aggregator);
    if (!config->data)
        return true;
    session->writer = fg_perf_writer_open(config->data, &session->context.sampled,
                                          fg_buffer_text(&session->context.tracing_data),
                                          !config->options->is_uncompressed, error);
    if (session->writer)
        fg_pipeline_add_sink(pipeline, fg_perf_writer_sink(session->writer));
    return session->writer;
}

struct fg_session *fg_session_open(const struct fg_session_config *config, struct fg_error *error)
{
    assert(config->aggregator->ops->snapshot && !config->defaults.event);
    struct fg_session *session = FG_NEW(struct fg_session, 1);
    struct fg_pipeline *pipeline = &session->pipeline;
    session->config = *config;
    bool is_ready = fg_pipeline_init(pipeline, config->symbols, error);
    pipeline->dsos.is_live = pipeline->dsos.is_own = pipeline->dsos.kernel.is_running = true;
    if (config->kernel)
        fg_kernel_borrow(&pipeline->dsos.kernel, config->kernel);
    pipeline->recording.defaults = config->defaults;
    describe_origin(config->options, &pipeline->recording.description.origin);
    fg_pins_init(&session->pins, &pipeline->dsos);
    pipeline->processes.backing = &session->pins.backing;
    fg_runtime_tracker_init(&session->runtimes, fg_runtime_table, pipeline, &session->pins.roots);
    raise_file_limit();
    if (is_ready && open_source(session, error) && connect_sinks(session, error))
        return session;
    fg_session_free(session);
    return NULL;
}

static struct fg_time_of_day read_time_of_day(void)
{
    uint64_t now = fg_clock(CLOCK_REALTIME);
    struct tm local = {0};
    localtime_r(&(time_t){(time_t)(now / FG_SECOND)}, &local);
    return (struct fg_time_of_day){.epoch = now - fg_now(), .utc_offset = (int32_t)local.tm_gmtoff};
}

/* Where it may, fgraph runs before the programs that it records, or a thousand threads would starve
 * it. */
bool fg_session_start(struct fg_session *session, struct fg_error *error)
{
    session->old_priority = getpriority(PRIO_PROCESS, 0);
    session->has_priority = setpriority(PRIO_PROCESS, 0, HIGHEST_PRIORITY) == 0;

    session->pipeline.recording.start_time = fg_now();
    session->pipeline.recording.time_of_day = read_time_of_day();
    fg_evlist_announce(&session->context.sampled, &session->pipeline);
    fg_pipeline_begin(&session->pipeline);
    session->source->ops->start(session->source);
    return fg_child_release(session->config.child, error);
}

/* Finishing takes a snapshot, and drawing it takes several times as much again. */
static bool has_memory_to_finish(const struct fg_session *session)
{
    const struct fg_sink *aggregator = session->config.aggregator;
    size_t size = aggregator->ops->snapshot_size(aggregator);
    return fg_memory_has_room(MIN_MEMORY_TO_FINISH + (session->writer ? 2 : 8) * size);
}

/* Files must be pinned, and deep stacks read, while their processes are as they were. Most of that
 * happens early on. At other times each wake-up only takes CPU time from the program. */
static uint64_t choose_pause(const struct fg_recording *recording, uint64_t now)
{
    uint64_t calm = now - FG_MIN(now, FG_MAX(recording->last_change, recording->start_time));
    uint64_t while_changing = FG_MIN((now - recording->start_time) / 32, MAX_PAUSE_WHILE_CHANGING);
    return FG_MIN(FG_MAX(FG_MAX(while_changing, calm / 64), MIN_PAUSE), MAX_PAUSE);
}

bool fg_session_poll(struct fg_session *session)
{
    const struct fg_record_options *options = session->config.options;
    uint64_t elapsed = fg_now() - session->pipeline.recording.start_time;
    uint64_t duration = options->duration ? options->duration : UINT64_MAX;
    uint64_t pause = FG_MIN(choose_pause(&session->pipeline.recording, fg_now()),
                            fg_runtime_tracker_max_pause(&session->runtimes));
    if (elapsed >= duration ||
        !fg_child_wait(session->config.child, FG_MIN(pause, duration - elapsed)) ||
        !session->source->ops->poll(session->source))
        return false;
    session->is_out_of_memory = !has_memory_to_finish(session);
    return !session->is_out_of_memory &&
           !(session->writer && fg_perf_writer_has_failed(session->writer));
}

bool fg_session_snapshot(struct fg_session *session, struct fg_profile *profile,
                         struct fg_error *error)
{
    struct fg_sink *aggregator = session->config.aggregator;
    if (session->source)
        session->pipeline.recording.end_time = fg_now();
    fg_symbolizer_refresh(&session->pipeline.symbolizer);
    return aggregator->ops->snapshot(aggregator, profile, error) &&
           fg_profile_check(profile, error);
}

static void add_notes(struct fg_session *session)
{
    struct fg_recording *recording = &session->pipeline.recording;
    struct fg_profile *description = &recording->description;
    if (session->is_out_of_memory)
        fg_profile_note(
            description, FG_WARNING,
            "the recording stopped after %s, because fgraph was running out of memory, "
            "and it has no inlined calls; raise the limit, or sample less often",
            fg_number_duration((double)(recording->end_time - recording->start_time)).text);
    if (recording->lost_records && !session->has_priority)
        fg_profile_note(
            description, FG_HINT, "%s, or the program with nice -n 19",
            geteuid() ? "without root fgraph has small buffers and no priority; run it with sudo"
                      : "fgraph could not raise its priority; run it with CAP_SYS_NICE");
    if (recording->defaults.event && !session->writer)
        fg_profile_note(description, FG_HINT,
                        "drew only %s; to keep every event, save with -o FILE.data",
                        recording->defaults.event);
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
    close_source(session);
    fg_runtime_tracker_report(&session->runtimes);
    fg_runtime_tracker_detach_all(&session->runtimes);
    session->pipeline.symbolizer.skips_dwarf = session->is_out_of_memory;
    add_notes(session);
    return is_stopped;
}

bool fg_session_finish(struct fg_session *session, struct fg_profile *profile,
                       struct fg_error *error)
{
    struct fg_recording *recording = &session->pipeline.recording;
    struct fg_error no_samples = {.message = ""};
    if (!stop(session, &no_samples, error))
        return false;
    if (fg_session_snapshot(session, profile, error))
        return !session->writer || fg_perf_writer_finish(session->writer, error);
    if (*no_samples.message)
        *error = no_samples;
    if (!recording->samples || !session->writer)
        return false;
    /* The first of several events may never have fired, and is then no use as the default. */
    fg_profile_note(profile, FG_HINT, "%s", error->message);
    free(recording->defaults.event);
    recording->defaults.event = NULL;
    return fg_perf_writer_finish(session->writer, error);
}

bool fg_session_ran_out_of_memory(const struct fg_session *session)
{
    return session->is_out_of_memory;
}

bool fg_session_salvage(struct fg_session *session)
{
    return session->writer && fg_perf_writer_salvage(session->writer);
}

void fg_session_free(struct fg_session *session)
{
    if (!session)
        return;
    close_source(session);
    fg_runtime_tracker_detach_all(&session->runtimes);
    fg_perf_writer_free(session->writer);
    fg_pipeline_free(&session->pipeline);
    fg_pins_free(&session->pins);
    fg_evlist_free(&session->context.sampled);
    fg_buffer_free(&session->context.tracing_data);
    free(session);
}
