/* source.c: the source that samples perf events, and records context switches to time waits. */
#include "process/event_name.h"
#include "record/perf_events/errors.h"
#include "record/perf_events/event_list.h"
#include "record/perf_events/synthesize.h"
#include "record/sampling/blocked_threads.h"
#include "record/sampling/idle.h"
#include "record/sampling/short_tasks.h"
#include "record/thinning_stats.h"

struct sampling_source {
    struct fg_sampler sampler;
    const struct fg_evsel *switches; /* the event whose samples are the stacks of waits, or NULL */
    struct fg_idle idle;
    struct fg_short_tasks short_tasks;
    uint64_t idle_samples, foreign_samples;
};

static bool has_cycles(const struct fg_plan *plan)
{
    struct perf_event_attr attr = fg_perf_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
    attr.sample_period = 1000000;
    return plan->options->call_graph == FG_CALL_GRAPH_LBR || fg_perf_event_is_accepted(&attr);
}

/* Refuses an event now if it could only give an empty profile. */
static bool check_named_event(const struct fg_plan *plan, enum fg_measure measure,
                              const struct fg_evsel *evsel, struct fg_error *error)
{
    const struct perf_event_attr *attr = &evsel->attr;
    bool is_switch = fg_event_is_switch(fg_text_of(evsel->name));
    if (measure && !is_switch && !(measure == FG_MEASURE_WALL && fg_perf_attr_is_clock(attr)))
        return fg_fail(error, "%s is no measure of time, for %s; leave -e out", evsel->name,
                       measure == FG_MEASURE_WALL ? "--wall" : "--off-cpu");
    if (measure && is_switch && attr->sample_period)
        return fg_fail(error, "timing waits takes every %s; leave its period or freq out",
                       evsel->name);
    bool is_in_kernel = is_switch || (attr->type == PERF_TYPE_SOFTWARE &&
                                      attr->config == PERF_COUNT_SW_CPU_MIGRATIONS);
    if (!is_in_kernel || !attr->exclude_kernel || measure)
        return true;
    char *advice = plan->sees_kernel ? fg_format("leave :u out") : fg_permission_advice(1);
    fg_error_set(error, "%s would never be sampled, since it happens in the kernel; %s",
                 evsel->name, advice);
    free(advice);
    return false;
}

/* Adds the events of -e, and whichever others the measure needs. */
static bool choose_events(struct fg_plan *plan, enum fg_measure measure, struct fg_error *error)
{
    const struct fg_record_options *options = plan->options;
    for (size_t i = 0; i < options->event_count; i++) {
        if (!fg_plan_add_event_list(plan, options->events[i], error))
            return false;
    }
    bool has_switches = false, has_clock = false;
    for (size_t i = 0; i < plan->evlist.count; i++) {
        const struct fg_evsel *evsel = plan->evlist.items[i];
        if (!check_named_event(plan, measure, evsel, error))
            return false;
        has_switches |= fg_event_is_switch(fg_text_of(evsel->name));
        has_clock |= fg_perf_attr_is_clock(&evsel->attr);
    }
    bool needs_clock = options->trigger.cpu_percent > 0;
    if (!measure && options->event_count)
        return has_clock || !needs_clock ||
               fg_fail(error, "--trigger cpu needs cpu-clock among the events of -e");
    if (!measure)
        return fg_plan_add_event_list(
            plan, !needs_clock && has_cycles(plan) ? "cycles" : "cpu-clock", error);
    return (measure != FG_MEASURE_WALL || has_clock ||
            fg_plan_add_event_list(plan, "cpu-clock", error)) &&
           (has_switches || fg_plan_add_event_list(plan, "context-switches", error));
}

/* Timing waits takes the stack of every switch, and the records that say when each thread is back.
 */
static void configure_events(struct sampling_source *source, enum fg_measure measure)
{
    const struct fg_evlist *evlist = &source->sampler.plan.evlist;
    evlist->items[0]->attr.context_switch = measure != FG_MEASURE_SAMPLES;
    for (size_t i = evlist->count; i--;) {
        struct fg_evsel *evsel = evlist->items[i];
        evsel->attr.sample_type |= PERF_SAMPLE_CALLCHAIN;
        if (measure && fg_event_is_switch(fg_text_of(evsel->name))) {
            evsel->attr.sample_period = 1;
            source->switches = evsel;
        }
    }
}

static bool open_source(struct fg_source *base, struct fg_error *error)
{
    struct sampling_source *source = (struct sampling_source *)base;
    struct fg_sampler *sampler = &source->sampler;
    struct fg_source_context *context = sampler->context;
    struct fg_recording_defaults *defaults = &context->pipeline->recording.defaults;
    struct fg_plan *plan = &sampler->plan;
    if (!fg_sampler_init(sampler, false, error) || !choose_events(plan, defaults->measure, error))
        return false;
    configure_events(source, defaults->measure);
    if (!fg_sampler_open(sampler, error))
        return false;

    for (size_t i = 0; i < plan->evlist.count; i++) {
        const struct fg_evsel *evsel = plan->evlist.items[i];
        if (!fg_evsel_is_tracker(evsel))
            fg_sampler_announce(sampler, evsel->name, evsel->attr, evsel->fields);
    }
    fg_tracefs_tracing_data(&plan->tracefs, &context->tracing_data);
    if (context->sampled.count > 1 && !defaults->measure)
        defaults->event = fg_format("%s", context->sampled.items[0]->name);
    if (defaults->measure)
        fg_profile_add_fact(&context->pipeline->recording.description, FG_METHOD_FACT,
                            "perf events");
    fg_short_tasks_open(&source->short_tasks, sampler);
    /* Reading kallsyms is slow, so it is done before the clock starts. */
    if (plan->sees_kernel)
        fg_kernel_load(source->idle.kernel);
    return true;
}

static void start_source(struct fg_source *base)
{
    struct sampling_source *source = (struct sampling_source *)base;
    if (source->sampler.plan.sees_kernel)
        fg_synthesize_kernel(source->sampler.context->pipeline);
    fg_sampler_start(base);
    if (source->switches)
        fg_synthesize_blocked_threads(&source->sampler, source->switches);
}

static bool has_user_frames(const struct fg_raw_stack *stack)
{
    return stack->count && stack->frames[stack->count - 1].kind != FG_RAW_KERNEL;
}

static bool admit_sample(struct fg_sampler *sampler, const struct fg_perf_record *sample)
{
    const struct sampling_source *source = (const struct sampling_source *)sampler;
    return fg_short_tasks_admit(&source->short_tasks, &sampler->context->pipeline->processes,
                                sample);
}

/* Thread 0 is the idle loop, but also any thread outside fgraph's pid namespace. */
static void take_event(struct fg_sampler *sampler, const struct fg_perf_record *record,
                       struct fg_event *event)
{
    struct sampling_source *source = (struct sampling_source *)sampler;
    struct fg_pipeline *pipeline = sampler->context->pipeline;
    bool is_sample = fg_event_is_sample(event), may_be_idle = is_sample && !event->tid;
    if (may_be_idle || (is_sample && fg_pipeline_wants_stack(pipeline, event)))
        fg_intake_unwind(&sampler->intake, record, event);
    if (may_be_idle && has_user_frames(&event->stack)) {
        source->foreign_samples++;
    } else if (may_be_idle && !sampler->context->options->keeps_idle &&
               fg_is_idle(&source->idle, &event->stack)) {
        source->idle_samples++;
        return;
    }
    fg_short_tasks_see(&source->short_tasks, record, event);
    fg_pipeline_deliver(pipeline, event);
}

static void catch_up(struct fg_source *base, bool with_open_waits)
{
    struct sampling_source *source = (struct sampling_source *)base;
    fg_sampler_catch_up(base, with_open_waits);
    fg_short_tasks_settle(&source->short_tasks, &source->sampler);
}

static void report(struct fg_source *base, struct fg_profile *description)
{
    const struct sampling_source *source = (const struct sampling_source *)base;
    fg_sampler_report(base, description);
    fg_short_tasks_report(&source->short_tasks, &source->sampler, description);
    if (source->foreign_samples)
        fg_profile_note(description, FG_WARNING,
                        "%s of the samples are of processes outside this pid namespace, and are "
                        "drawn as swapper; share the host's, with docker run --pid host",
                        fg_number_share(source->foreign_samples,
                                        source->sampler.context->pipeline->recording.samples)
                            .text);
}

static bool stop_source(struct fg_source *base, struct fg_error *error)
{
    struct sampling_source *source = (struct sampling_source *)base;
    fg_descriptors_close(&source->short_tasks.events);
    if (!fg_sampler_stop(base, error))
        return false;
    fg_short_tasks_settle(&source->short_tasks, &source->sampler);
    return true;
}

/* For waits, the aggregator knows better what is missing. */
static void explain_no_samples(const struct fg_source *base, struct fg_error *error)
{
    const struct sampling_source *source = (const struct sampling_source *)base;
    const struct fg_source_context *context = source->sampler.context;
    if (source->switches || fg_sampler_explain_no_samples(&source->sampler, error))
        return;
    if (source->idle_samples)
        fg_error_set(error, "no samples: the CPUs were idle throughout; --idle draws that too");
    else if (context->options->excludes_children)
        fg_error_set(error,
                     "no samples: it used next to no CPU time itself; leave out --no-inherit");
    else if (context->options->event_count)
        fg_error_set(error, "no samples of %s; record a longer run, or sample more often",
                     context->sampled.items[0]->name);
    else
        fg_error_set(error, "no samples: it used next to no CPU time; record a longer run, sample "
                            "more often with -F, or see where it waits with --off-cpu");
}

static void free_source(struct fg_source *base)
{
    struct sampling_source *source = (struct sampling_source *)base;
    fg_short_tasks_free(&source->short_tasks);
    fg_sampler_free(&source->sampler);
    fg_map_free(&source->idle.verdicts);
    free(source);
}

struct fg_source *fg_sampling_source_new(struct fg_source_context *context)
{
    static const struct fg_source_ops ops = {.open = open_source,
                                             .start = start_source,
                                             .poll = fg_sampler_poll,
                                             .catch_up = catch_up,
                                             .report = report,
                                             .stop = stop_source,
                                             .explain_no_samples = explain_no_samples,
                                             .free = free_source};
    struct sampling_source *source = FG_NEW(struct sampling_source, 1);
    source->sampler = (struct fg_sampler){
        .source = {&ops}, .context = context, .take = take_event, .admit = admit_sample};
    source->idle.kernel = &context->pipeline->dsos.kernel;
    return &source->sampler.source;
}
