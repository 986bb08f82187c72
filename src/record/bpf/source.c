/* source.c: the source in which BPF times waits and calls, and chooses among them and among blocks.
 *
 * What it chooses becomes an ordinary sample with a copy of the stack. The recorded threads' own
 * events only track their mappings, and keep the uprobes in their code. */
#include "base/number.h"
#include "perf/convert.h"
#include "process/event_name.h"
#include "record/blocks.h"
#include "record/bpf/allocators.h"
#include "record/bpf/stacks.h"
#include "record/bpf/timed.h"
#include "record/bpf/unfinished.h"
#include "record/perf_events/sampler.h"
#include "record/perf_events/synthesize.h"

struct bpf_source {
    struct fg_sampler sampler;
    struct fg_tracer tracer;
    struct fg_uprobes uprobes;
    struct fg_probes allocators;
    struct fg_evsel *with_stack, *bare;
    struct fg_reports reports;
    struct fg_survey survey;
    struct fg_patrol patrol;
    struct fg_tracer_state state; /* when it last caught up, or stopped */
};

/* The tracer opens these on whole CPUs, so for the targets they are on none. */
static struct fg_evsel *add_output(struct fg_plan *plan, uint64_t fields)
{
    struct perf_event_attr attr = fg_perf_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_BPF_OUTPUT);
    attr.exclude_kernel = attr.exclude_callchain_kernel = false;
    attr.sample_period = 1;
    attr.sample_type = PERF_SAMPLE_RAW | fields;
    struct fg_evsel *evsel = fg_evlist_add(&plan->evlist, &attr);
    fg_evsel_rename(evsel, FG_TEXT("the output of BPF"));
    fg_vector_push(&evsel->cpus, -1);
    return evsel;
}

static void announce(struct bpf_source *source, const char *name, uint64_t config)
{
    struct perf_event_attr attr = source->with_stack->attr;
    attr.config = config;
    attr.context_switch = config == PERF_COUNT_SW_CONTEXT_SWITCHES;
    fg_sampler_announce(&source->sampler, name, attr, NULL);
}

static void announce_events(struct bpf_source *source)
{
    const struct fg_tracer *tracer = &source->tracer;
    if (tracer->settings.times_calls)
        announce(source, FG_LATENCY, FG_OWN_EVENT_CONFIG);
    if (tracer->has_clock)
        announce(source, FG_CLOCK_EVENT, PERF_COUNT_SW_CPU_CLOCK);
    if (tracer->settings.times_waits)
        announce(source, FG_SWITCH_EVENT, PERF_COUNT_SW_CONTEXT_SWITCHES);
    if (tracer->settings.keeps_wakers)
        announce(source, FG_WAKEUP_EVENT, FG_OWN_EVENT_CONFIG);
    if (tracer->tracks_blocks)
        fg_blocks_announce(&source->sampler, source->with_stack->attr);
}

static bool attach_clock(struct bpf_source *source, struct fg_error *error)
{
    struct fg_sampler *sampler = &source->sampler;
    uint64_t period =
        fg_plan_clock_period(&sampler->plan, &sampler->context->pipeline->recording.description);
    return fg_tracer_attach_clock(&source->tracer, &sampler->targets.online, period, error);
}

static bool add_probes(struct bpf_source *source, struct fg_error *error)
{
    const struct fg_tracer *tracer = &source->tracer;
    return (tracer->tracks_blocks
                ? fg_add_allocator_probes(&source->uprobes, &source->allocators, error)
                : fg_timed_add_probes(&source->uprobes, tracer->has_clock,
                                      &source->sampler.context->pipeline->recording.description,
                                      error)) &&
           fg_uprobes_plan(&source->uprobes, error);
}

static bool open_source(struct fg_source *base, struct fg_error *error)
{
    struct bpf_source *source = (struct bpf_source *)base;
    struct fg_sampler *sampler = &source->sampler;
    struct fg_source_context *context = sampler->context;
    struct fg_tracer *tracer = &source->tracer;
    if (!fg_sampler_init(sampler, true, error))
        return false;
    source->with_stack = add_output(&sampler->plan, PERF_SAMPLE_CALLCHAIN);
    source->bare = add_output(&sampler->plan, 0);
    if (!add_probes(source, error) || !fg_sampler_open(sampler, error) ||
        !fg_tracer_connect(tracer, &sampler->targets, &sampler->rings, source->with_stack,
                           source->bare, error) ||
        !fg_uprobes_attach(&source->uprobes, tracer, &sampler->targets, error) ||
        (tracer->has_clock && !attach_clock(source, error)))
        return false;
    announce_events(source);
    fg_runtime_tracker_share(context->runtimes, tracer->object);
    context->pins->keeps_all = tracer->tracks_blocks;
    fg_profile_add_fact(&context->pipeline->recording.description, FG_METHOD_FACT, "BPF");
    fg_kernel_load(&context->pipeline->dsos.kernel);
    return true;
}

static void choose_threads(struct bpf_source *source)
{
    const struct fg_record_options *options = source->sampler.context->options;
    const struct fg_targets *targets = &source->sampler.targets;
    struct fg_ids processes = {0};
    fg_sampler_list_processes(&source->sampler, &processes);
    for (size_t i = 0; i < processes.count; i++) {
        int32_t pid = processes.items[i];
        if (fg_targets_cgroups_contain(targets, pid) && !fg_ids_contain(&targets->denied, pid))
            fg_tracer_choose(&source->tracer, FG_CHOSEN_PROCESS(pid));
    }
    for (size_t i = 0; i < options->threads.count; i++)
        fg_tracer_choose(&source->tracer, FG_CHOSEN_THREAD(options->threads.items[i]));
    free(processes.items);
}

static void start_source(struct fg_source *base)
{
    struct bpf_source *source = (struct bpf_source *)base;
    fg_synthesize_kernel(source->sampler.context->pipeline);
    choose_threads(source);
    fg_tracer_start(&source->tracer);
    fg_sampler_start(base);
}

static void repair_sample(void *context, const struct fg_perf_record *sample)
{
    const struct bpf_source *source = context;
    const struct fg_report sent = fg_report_of(sample).report;
    fg_undo_diversions(sample, &sent, source->sampler.context->pipeline->unwinder.arch);
}

static bool admit_sample(struct fg_sampler *sampler, const struct fg_perf_record *sample)
{
    struct bpf_source *source = (struct bpf_source *)sampler;
    if (sample->evsel != source->with_stack && sample->evsel != source->bare)
        return false;
    fg_survey_see(&source->survey, sample);
    return !fg_reports_take_remote(&source->reports, sample);
}

static void take_event(struct fg_sampler *sampler, const struct fg_perf_record *record,
                       struct fg_event *event)
{
    struct bpf_source *source = (struct bpf_source *)sampler;
    if (event->kind == FG_EVENT_EXIT || event->kind == FG_EVENT_EXEC)
        fg_reports_forget_thread(&source->reports, event->tid);
    if (record->type == PERF_RECORD_SAMPLE)
        fg_reports_take(&source->reports, record, event);
    else
        fg_pipeline_deliver(sampler->context->pipeline, event);
}

static void report(struct fg_source *base, struct fg_profile *description)
{
    const struct bpf_source *source = (const struct bpf_source *)base;
    const struct fg_tracer_state *state = &source->state;
    struct fg_pipeline *pipeline = source->sampler.context->pipeline;
    fg_sampler_report(base, description);
    fg_thinning_stats_report(&source->reports.waits, "waits", FG_UNIT_NANOSECONDS, description);
    fg_thinning_stats_report(&source->reports.calls, "calls", FG_UNIT_NANOSECONDS, description);
    fg_thinning_stats_report(&source->reports.blocks, "blocks", FG_UNIT_BYTES, description);
    if (source->uprobes.steps_within_calls &&
        source->reports.short_calls > source->reports.calls.represented / 2)
        fg_profile_note(
            description, FG_WARNING,
            "most calls took under 100 µs, and the probes within a call can add 20 µs each, since "
            "the kernel single-steps them; time one function, or a longer one");
    if (state->abandoned)
        fg_profile_note(description, FG_WARNING,
                        "left out %s call%s whose end was not seen, as after an exception, a "
                        "longjmp or a jump into other code",
                        fg_number_grouped(state->abandoned).text, fg_plural(state->abandoned));
    if (state->cut_short)
        fg_profile_note(description, FG_HINT,
                        "left out %s call%s that had not returned when the thread exited or called "
                        "exec, after up to %s",
                        fg_number_grouped(state->cut_short).text, fg_plural(state->cut_short),
                        fg_number_duration((double)state->longest_cut).text);
    if (state->recursive)
        fg_profile_note(
            description, FG_HINT, "%s recursive call%s timed only as part of the outermost one",
            fg_number_grouped(state->recursive).text, state->recursive == 1 ? " is" : "s are");
    if (state->too_deep)
        fg_profile_note(description, FG_WARNING,
                        "left out %s call%s within %d other timed calls; time fewer functions",
                        fg_number_grouped(state->too_deep).text, fg_plural(state->too_deep),
                        FG_MAX_OPEN_CALLS);
    if (state->untracked)
        fg_profile_note(description, FG_WARNING,
                        "left out %s threads, calls or blocks, for which BPF's tables had no room",
                        fg_number_grouped(state->untracked).text);
    if (source->tracer.tracks_blocks)
        fg_probes_note_missed(&source->allocators, &pipeline->dsos, description);
}

static bool poll_source(struct fg_source *base)
{
    struct bpf_source *source = (struct bpf_source *)base;
    bool goes_on = fg_sampler_poll(base);
    if (goes_on && source->tracer.settings.times_waits && !source->tracer.settings.times_calls)
        fg_patrol_look(&source->patrol, &source->tracer, &source->reports);
    return goes_on;
}

static void catch_up(struct fg_source *base, bool with_open_waits)
{
    struct bpf_source *source = (struct bpf_source *)base;
    if (with_open_waits && source->tracer.settings.times_waits)
        fg_survey_take(&source->survey, &source->tracer);
    source->state = fg_tracer_state(&source->tracer);
    fg_sampler_catch_up(base, with_open_waits);
    source->sampler.context->pipeline->recording.end_time = fg_now();
    fg_survey_deliver_waits(&source->survey, &source->reports);
    fg_survey_free(&source->survey);
}

static bool stop_source(struct fg_source *base, struct fg_error *error)
{
    struct bpf_source *source = (struct bpf_source *)base;
    struct fg_pipeline *pipeline = source->sampler.context->pipeline;
    fg_survey_take(&source->survey, &source->tracer);
    source->state = fg_tracer_state(&source->tracer);
    fg_descriptors_enable(&source->tracer.outputs, false);
    pipeline->recording.end_time = fg_now();
    source->sampler.known_losses = source->state.lost;
    if (!fg_sampler_stop(base, error))
        return false;
    fg_survey_deliver_waits(&source->survey, &source->reports);
    fg_survey_note_calls(&source->survey, &pipeline->recording);
    return true;
}

static void explain_no_samples(const struct fg_source *base, struct fg_error *error)
{
    const struct bpf_source *source = (const struct bpf_source *)base;
    if (source->tracer.tracks_blocks)
        fg_blocks_explain_no_samples(base, error);
    else if (fg_sampler_explain_no_samples(&source->sampler, error))
        return;
    else if (source->state.cut_short)
        fg_error_set(error, "no call of %s returned before its thread exited or called exec",
                     source->sampler.context->options->timed[0]);
    else if (source->tracer.settings.times_calls)
        fg_error_set(error, "no call of %s returned during the recording; record a longer run",
                     source->sampler.context->options->timed[0]);
}

static void free_source(struct fg_source *base)
{
    struct bpf_source *source = (struct bpf_source *)base;
    fg_tracer_free(&source->tracer);
    fg_survey_free(&source->survey);
    fg_reports_free(&source->reports);
    fg_probes_free(&source->allocators);
    fg_sampler_free(&source->sampler);
    free(source);
}

static uint32_t count_cgroups(const struct fg_record_options *options)
{
    uint32_t count = 0;
    for (struct fg_text list = fg_text_of(options->cgroups ? options->cgroups : ""); list.length;
         count++)
        fg_text_take_until(&list, ',');
    return count;
}

static bool load_tracer(struct fg_tracer *tracer, const struct fg_source_context *context,
                        struct fg_error *error)
{
    const struct fg_record_options *options = context->options;
    enum fg_measure measure = context->pipeline->recording.defaults.measure;
    *tracer = (struct fg_tracer){
        .settings = {.cgroup_count = count_cgroups(options),
                     .is_wide = fg_record_is_wide(options),
                     .excludes_children = options->excludes_children,
                     .awaits_exec = fg_child_awaits_exec(context->child, options),
                     .times_waits = measure != FG_MEASURE_SAMPLES,
                     .keeps_wakers = options->keeps_wakers,
                     .tracks_frees = options->allocations == FG_LIVE_ALLOCATIONS},
        .is_exact = options->is_exact,
        .has_clock = measure == FG_MEASURE_WALL,
        .tracks_blocks = options->allocations,
    };
    if (tracer->settings.cgroup_count > FG_MAX_CGROUPS)
        return fg_fail(error, "BPF follows at most %d cgroups; name their parent", FG_MAX_CGROUPS);
    if (!fg_timed_configure(tracer, options, error))
        return false;
    if (fg_tracer_load(tracer, error))
        return true;
    fg_error_locate(error, options->timed_count ? "--latency" : "--wakers");
    return false;
}

struct fg_source *fg_bpf_source_new(struct fg_source_context *context, struct fg_error *error)
{
    static const struct fg_source_ops ops = {.open = open_source,
                                             .start = start_source,
                                             .poll = poll_source,
                                             .catch_up = catch_up,
                                             .report = report,
                                             .stop = stop_source,
                                             .explain_no_samples = explain_no_samples,
                                             .free = free_source};
    struct bpf_source *source = FG_NEW(struct bpf_source, 1);
    struct fg_sampler *sampler = &source->sampler;
    if (!load_tracer(&source->tracer, context, error)) {
        fg_tracer_free(&source->tracer);
        free(source);
        return NULL;
    }
    *sampler = (struct fg_sampler){.source = {&ops},
                                   .context = context,
                                   .take = take_event,
                                   .admit = admit_sample,
                                   .repair = source->tracer.times_probes ? repair_sample : NULL,
                                   .spares_switches = source->tracer.settings.times_waits};
    source->uprobes.plan = &sampler->plan;
    source->reports = (struct fg_reports){.intake = &sampler->intake,
                                          .tracks_frees = source->tracer.settings.tracks_frees};
    return &sampler->source;
}
