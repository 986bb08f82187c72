/* source.c: the source of --alloc, which probes malloc and its relatives. */
#include "record/blocks.h"
#include "record/heap/calls.h"
#include "record/thinning_stats.h"

struct heap_source {
    struct fg_sampler sampler;
    struct fg_probes probes;
    struct fg_allocator_calls calls;
};

static bool open_source(struct fg_source *base, struct fg_error *error)
{
    struct heap_source *source = (struct heap_source *)base;
    struct fg_sampler *sampler = &source->sampler;
    struct fg_source_context *context = sampler->context;
    if (!fg_sampler_init(sampler, true, error) ||
        !fg_probes_add(&source->probes, &sampler->plan, error) || !fg_sampler_open(sampler, error))
        return false;
    struct perf_event_attr attr = source->probes.evsels[FG_PROBE_ENTER]->attr;
    attr.sample_type = 0;
    fg_blocks_announce(sampler, attr);
    fg_profile_add_fact(&context->pipeline->recording.description, FG_METHOD_FACT, "uprobes");
    source->calls = (struct fg_allocator_calls){.pipeline = context->pipeline,
                                                .tracks_frees = source->probes.tracks_frees};
    /* An allocator that was missed has no samples, and is looked for among all files at the end. */
    context->pins->keeps_all = true;
    return true;
}

static void take_event(struct fg_sampler *sampler, const struct fg_perf_record *record,
                       struct fg_event *event)
{
    struct heap_source *source = (struct heap_source *)sampler;
    if (record->type != PERF_RECORD_SAMPLE) {
        fg_allocator_calls_take_event(&source->calls, event);
        fg_pipeline_deliver(sampler->context->pipeline, event);
        return;
    }
    enum fg_probe_kind kind = FG_PROBE_ENTER;
    while (kind < FG_PROBE_FREE && source->probes.evsels[kind] != record->evsel)
        kind++;
    if (kind == FG_PROBE_ENTER && fg_allocator_calls_is_outermost(&source->calls, event))
        fg_intake_unwind(&sampler->intake, record, event);
    fg_allocator_calls_take_probe(&source->calls, kind, event, record->stack);
}

static void report(struct fg_source *base, struct fg_profile *description)
{
    struct heap_source *source = (struct heap_source *)base;
    struct fg_pipeline *pipeline = source->sampler.context->pipeline;
    fg_sampler_report(base, description);
    uint64_t without_address = source->calls.without_address;
    if (without_address)
        fg_profile_note(description, FG_WARNING,
                        "%s block%s from posix_memalign may have been freed unseen, since the "
                        "address was gone before it could be read",
                        fg_number_grouped(without_address).text, fg_plural(without_address));
    fg_probes_note_missed(&source->probes, &pipeline->dsos, description);
}

static void free_source(struct fg_source *base)
{
    struct heap_source *source = (struct heap_source *)base;
    fg_probes_free(&source->probes);
    fg_sampler_free(&source->sampler);
    fg_allocator_calls_free(&source->calls);
    free(source);
}

struct fg_source *fg_heap_source_new(struct fg_source_context *context)
{
    static const struct fg_source_ops ops = {.open = open_source,
                                             .start = fg_sampler_start,
                                             .poll = fg_sampler_poll,
                                             .catch_up = fg_sampler_catch_up,
                                             .report = report,
                                             .stop = fg_sampler_stop,
                                             .explain_no_samples = fg_blocks_explain_no_samples,
                                             .free = free_source};
    struct heap_source *source = FG_NEW(struct heap_source, 1);
    source->sampler = (struct fg_sampler){.source = {&ops}, .context = context, .take = take_event};
    return &source->sampler.source;
}
