/* source.c: the source of --alloc on a command, into which it preloads a sampler. */
#include "record/blocks.h"
#include "record/preload/coverage.h"
#include "record/preload/install.h"
#include "record/preload/program.h"
#include "record/preload/watchpoints.h"
#include "record/thinning_stats.h"

#include <unistd.h>

enum { MAX_THRESHOLD = 1 << 20 };

struct preload_source {
    struct fg_sampler sampler;
    struct fg_error obstacle; /* empty unless the library cannot be used */
    bool tracks_frees;
    struct fg_preload_coverage coverage;
    struct fg_thinning_stats stats;
    uint64_t untracked;
};

static bool open_source(struct fg_source *base, struct fg_error *error)
{
    struct preload_source *source = (struct preload_source *)base;
    struct fg_sampler *sampler = &source->sampler;
    struct fg_source_context *context = sampler->context;
    if (!fg_sampler_init(sampler, false, error))
        return false;
    if (*source->obstacle.message)
        return fg_fail(error,
                       "without root, --alloc must preload a library, but %s; run fgraph with "
                       "sudo, or use -e page-faults",
                       source->obstacle.message);
    struct fg_preload_settings settings = {.marker = FG_SETTINGS_MARKER,
                                           .max_threshold =
                                               context->options->is_exact ? 0 : MAX_THRESHOLD,
                                           .tracks_frees = source->tracks_frees};
    if (!fg_watchpoints_open(sampler, &settings, error))
        return false;
    char *libraries = fg_preload_install(&settings, error);
    if (!libraries)
        return false;
    fg_child_preload(context->child, libraries);
    free(libraries);
    struct perf_event_attr attr = sampler->plan.evlist.items[0]->attr;
    attr.sample_type = PERF_SAMPLE_RAW;
    fg_blocks_announce(sampler, attr);
    /* A program that was missed has no samples, but its file tells why. */
    context->pins->keeps_all = true;
    /* No stack has kernel frames, so there is no cause to warn of their lack. */
    sampler->plan.sees_kernel = true;
    fg_profile_add_fact(&context->pipeline->recording.description, FG_METHOD_FACT,
                        "preloaded sampler");
    return true;
}

static void take_report(struct preload_source *source, const struct fg_perf_record *record,
                        const struct fg_preload_report *report, struct fg_event *event)
{
    struct fg_pipeline *pipeline = source->sampler.context->pipeline;
    event->fields |= FG_HAS_CHAIN;
    event->traits = report->flags & FG_PRELOAD_MAPPING ? FG_IS_MAPPING : 0;
    if (report->flags & FG_PRELOAD_FREE) {
        fg_event_set_free(event, report->address, report->size);
    } else {
        fg_event_set_block(event, source->tracks_frees, report->address, report->size,
                           report->count);
        fg_intake_unwind(&source->sampler.intake, record, event);
        fg_thinning_stats_add(&source->stats, report->size, report->count);
        source->untracked += (report->flags & FG_PRELOAD_UNTRACKED) != 0;
    }
    if (source->tracks_frees || event->kind != FG_EVENT_FREE)
        fg_pipeline_deliver(pipeline, event);
}

static void take_event(struct fg_sampler *sampler, const struct fg_perf_record *record,
                       struct fg_event *event)
{
    struct preload_source *source = (struct preload_source *)sampler;
    struct fg_preload_report report;
    if (record->type != PERF_RECORD_SAMPLE) {
        fg_preload_coverage_take(&source->coverage, event);
        fg_pipeline_deliver(sampler->context->pipeline, event);
    } else if (fg_watchpoints_read(record, &report)) {
        if (report.flags & FG_PRELOAD_LOADED)
            fg_preload_coverage_confirm(&source->coverage, event);
        else
            take_report(source, record, &report, event);
    }
}

static void report(struct fg_source *base, struct fg_profile *description)
{
    struct preload_source *source = (struct preload_source *)base;
    struct fg_pipeline *pipeline = source->sampler.context->pipeline;
    fg_sampler_report(base, description);
    fg_thinning_stats_report(&source->stats, "blocks", FG_UNIT_BYTES, description);
    fg_preload_coverage_report(&source->coverage, pipeline->recording.end_time, description);
    if (source->untracked)
        fg_profile_note(
            description, FG_WARNING,
            "%s block%s may have been freed unseen, since the program ran out of memory",
            fg_number_grouped(source->untracked).text, fg_plural(source->untracked));
}

static void free_source(struct fg_source *base)
{
    struct preload_source *source = (struct preload_source *)base;
    fg_sampler_free(&source->sampler);
    fg_preload_coverage_free(&source->coverage);
    free(source);
}

static bool may_probe(void)
{
    struct fg_tracefs tracefs = {0};
    struct fg_error ignored;
    bool is_allowed = !geteuid() || fg_tracefs_open(&tracefs, &ignored);
    fg_tracefs_close(&tracefs);
    return is_allowed;
}

struct fg_source *fg_preload_source_new(struct fg_source_context *context)
{
    static const struct fg_source_ops ops = {.open = open_source,
                                             .start = fg_sampler_start,
                                             .poll = fg_sampler_poll,
                                             .catch_up = fg_sampler_catch_up,
                                             .report = report,
                                             .stop = fg_sampler_stop,
                                             .explain_no_samples = fg_blocks_explain_no_samples,
                                             .free = free_source};
    const struct fg_record_options *options = context->options;
    if (!fg_record_launches(options))
        return NULL;
    struct fg_error obstacle = {.message = ""};
    bool can_preload = fg_watchpoints_are_available(&obstacle) &&
                       fg_preload_suits_command(options->command[0], &obstacle) &&
                       fg_preload_can_install(&obstacle);
    if (!can_preload && may_probe()) {
        fg_profile_add_fact(&context->pipeline->recording.description, "not preloaded", "%s",
                            obstacle.message);
        return NULL;
    }
    struct preload_source *source = FG_NEW(struct preload_source, 1);
    source->sampler = (struct fg_sampler){.source = {&ops}, .context = context, .take = take_event};
    source->obstacle = obstacle;
    source->tracks_frees = options->allocations == FG_LIVE_ALLOCATIONS;
    return &source->sampler.source;
}
