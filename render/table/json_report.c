/* json_report.c: the writer of every function's weights, for programs. */
#include "diff/drift.h"
#include "diff/timing.h"
#include "profile/run_queue.h"
#include "render/export/json.h"
#include "render/limits.h"
#include "render/summary/latency.h"
#include "render/summary/ranking.h"
#include "render/table/annotate_report.h"
#include "render/table/heat_report.h"
#include "render/table/json_tables.h"

#include <math.h>

static void write_owned(struct fg_json *json, const struct fg_owned *owned, unsigned decimals)
{
    fg_json_fixed(json, "own", owned->weight, decimals);
    if (owned->waits[FG_NO_WAIT] == owned->weight)
        return;
    enum fg_wait_kind largest = FG_WAIT_FOR_OTHER;
    fg_json_open_object(json, "waits");
    for (enum fg_wait_kind kind = largest; kind < FG_WAIT_KIND_COUNT; kind++) {
        if (owned->waits[kind])
            fg_json_fixed(json, fg_wait_kind_name(kind), owned->waits[kind], decimals);
        largest = owned->waits[kind] > owned->waits[largest] ? kind : largest;
    }
    fg_json_close_object(json);
    fg_json_string(json, "wait", fg_text_of(fg_wait_kind_name(largest)));
    if (owned->woken) {
        fg_json_string(json, "woken_by", owned->waker);
        fg_json_fixed(json, "woken", owned->woken, decimals);
    }
}

static void write_percentiles(struct fg_json *json, const struct fg_latency *latency)
{
    fg_json_fixed(json, "count", latency->count, 0);
    for (size_t i = 0; i < FG_PERCENTILE_COUNT; i++)
        fg_json_fixed(json, fg_percentile_names[i], latency->percentiles[i], 0);
}

static void write_latency(struct fg_json *json, const struct fg_latency *latency)
{
    fg_json_open_object(json, "latency");
    write_percentiles(json, latency);
    fg_json_close_object(json);
}

/* A timed function need not be in any stack, so these also have a list of their own. */
static void write_latencies(struct fg_json *json, const struct fg_latencies *latencies)
{
    write_latency(json, &latencies->all);
    fg_json_open_array(json, "calls");
    for (size_t i = 0; i < latencies->count; i++) {
        const struct fg_latency *latency = &latencies->items[i];
        fg_json_open_object(json, NULL);
        fg_json_string(json, "name", latency->name);
        if (latency->module.length)
            fg_json_string(json, "module", latency->module);
        write_percentiles(json, latency);
        fg_json_close_object(json);
    }
    fg_json_close_array(json);
}

static void write_function(struct fg_json *json, const struct fg_subject *subject,
                           const struct fg_latencies *latencies, const struct fg_ranked *row)
{
    const struct fg_function *function = row->function;
    unsigned decimals = subject->profile->decimals;
    fg_json_open_object(json, NULL);
    fg_json_string(json, "name", function->name);
    if (function->module.length)
        fg_json_string(json, "module", function->module);
    if (subject->change) {
        fg_json_fixed(json, "self_before", function->self[FG_BASELINE_WEIGHTS], decimals);
        fg_json_fixed(json, "self_after", function->self[FG_WEIGHTS], decimals);
        fg_json_fixed(json, "total_before", function->total[FG_BASELINE_WEIGHTS], decimals);
        fg_json_fixed(json, "total_after", function->total[FG_WEIGHTS], decimals);
        fg_json_real(json, "change", row->shares[FG_SELF]);
        fg_json_boolean(json, "significant", subject->change->test && row->is_reported[FG_SELF]);
        fg_json_real(json, "total_change", row->shares[FG_TOTAL]);
        fg_json_boolean(json, "total_significant",
                        subject->change->test && row->is_reported[FG_TOTAL]);
    } else {
        fg_json_fixed(json, "self", function->self[FG_WEIGHTS], decimals);
        fg_json_fixed(json, "total", function->total[FG_WEIGHTS], decimals);
    }
    if (row->owned)
        write_owned(json, row->owned, decimals);
    for (size_t i = 0; i < latencies->count; i++) {
        const struct fg_latency *latency = &latencies->items[i];
        if (fg_text_equal(latency->name, function->name) &&
            fg_text_equal(latency->module, function->module))
            write_latency(json, latency);
    }
    fg_json_close_object(json);
}

static void write_timing(struct fg_json *json, const struct fg_subject *subject, const char *key,
                         enum fg_time_kind clock)
{
    struct fg_timing timing = fg_timing_of(subject->profile, clock, subject->change->options.alpha);
    fg_json_open_object(json, key);
    fg_json_real(json, "before", timing.before);
    fg_json_real(json, "after", timing.after);
    fg_json_real(json, "change", timing.change);
    if (isfinite(timing.error))
        fg_json_real(json, "error", timing.error);
    fg_json_boolean(json, "significant", fg_timing_is_significant(timing));
    fg_json_close_object(json);
}

static void write_method(struct fg_json *json, const struct fg_subject *subject)
{
    const struct fg_change *change = subject->change;
    fg_json_real(json, "scale", change->scale);
    fg_json_string(json, "test", fg_text_of(fg_test_name(change->test)));
    fg_json_real(json, "alpha", change->options.alpha);
    if (change->test == FG_TEST_SAMPLES)
        fg_json_real(json, "margin", fg_drift_margin(&change->noise));
    fg_json_fixed(json, "runs_before", change->runs_before, 0);
    fg_json_fixed(json, "runs_after", change->runs_after, 0);
    if (subject->options->gate_message) {
        fg_json_open_object(json, "gate");
        fg_json_boolean(json, "failed", subject->options->has_gate_tripped);
        fg_json_string(json, "message", fg_text_of(subject->options->gate_message));
        fg_json_close_object(json);
    }
    if (fg_timing_is_known(subject->profile)) {
        write_timing(json, subject, "wall_time", FG_WALL_TIME);
        write_timing(json, subject, "cpu_time", FG_CPU_TIME);
    }
}

static void write_facts(struct fg_json *json, const struct fg_profile *profile)
{
    if (profile->levels.count)
        fg_json_fixed(json, "peak", fg_profile_peak(profile), 0);
    if (!profile->facts.count)
        return;
    /* Labels come from the input, so they may repeat and are no keys. */
    fg_json_open_array(json, "facts");
    for (size_t i = 0; i < profile->facts.count; i++) {
        if (!strcmp(profile->facts.items[i].label, FG_PEAK_FACT))
            continue;
        fg_json_open_object(json, NULL);
        fg_json_string(json, "label", fg_text_of(profile->facts.items[i].label));
        fg_json_string(json, "value", fg_text_of(profile->facts.items[i].value));
        fg_json_close_object(json);
    }
    fg_json_close_array(json);
}

static void write_times(struct fg_json *json, const struct fg_origin *origin)
{
    uint64_t end = origin->skipped + origin->duration;
    fg_json_string(json, "start", fg_text_of(fg_time_rfc3339(origin->start, origin->skipped).text));
    fg_json_string(json, "end", fg_text_of(fg_time_rfc3339(origin->start, end).text));
}

static void write_summary(struct fg_json *json, const struct fg_subject *subject)
{
    const struct fg_profile *profile = subject->profile;
    const struct fg_change *change = subject->change;
    fg_json_string(json, "unit", fg_text_of(fg_profile_unit_name(profile)));
    if (profile->origin.event)
        fg_json_string(json, "event", fg_text_of(profile->origin.event));
    if (profile->origin.start.epoch)
        write_times(json, &profile->origin);
    if (change) {
        write_method(json, subject);
        fg_json_fixed(json, "total_before", profile->columns[FG_BASELINE_WEIGHTS].total,
                      profile->decimals);
    }
    fg_json_fixed(json, change ? "total_after" : "total", profile->columns[FG_WEIGHTS].total,
                  profile->decimals);
    if (!change && profile->columns[FG_SAMPLES].total)
        fg_json_fixed(json, "samples", fg_run_queue_count_once(profile, FG_SAMPLES), 0);
    write_facts(json, profile);
    fg_json_open_array(json, "warnings");
    for (const struct fg_note *note = NULL; fg_profile_next_warning(profile, &note);)
        fg_json_string(json, NULL, fg_text_of(note->text));
    fg_json_close_array(json);
}

static bool write_json(const struct fg_subject *subject, FILE *stream, struct fg_error *error)
{
    if (subject->options->is_heat_map)
        return fg_heat_write_json(subject, stream, error);
    const char *callee = subject->options->table.callers;
    if (callee && !fg_check_reversal(subject->profile, callee, error))
        return false;
    struct fg_ranking ranking;
    fg_ranking_build(&ranking, subject, subject->options->sort_by);
    size_t limit = subject->options->limit ? subject->options->limit : ranking.count;
    struct fg_latencies latencies;
    fg_latencies_build(&latencies, subject->profile);
    struct fg_json json;
    fg_json_begin(&json, stream, true);
    fg_json_open_object(&json, NULL);
    write_summary(&json, subject);
    if (latencies.count)
        write_latencies(&json, &latencies);
    if (subject->options->table.annotated) {
        fg_json_write_annotations(&json, subject);
    } else if (!fg_json_write_tables(&json, subject, &ranking.functions)) {
        fg_json_open_array(&json, "functions");
        for (size_t i = 0; i < FG_MIN(ranking.count, limit); i++)
            write_function(&json, subject, &latencies, &ranking.items[i]);
        fg_json_close_array(&json);
    }
    fg_json_close_object(&json);
    fg_json_end(&json);
    fg_ranking_free(&ranking);
    free(latencies.items);
    return true;
}

const struct fg_writer fg_json_writer = {
    .name = "json",
    .extension = ".json",
    .write = write_json,
    .is_readable = true,
    .shows_change = true,
};
