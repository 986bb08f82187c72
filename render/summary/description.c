#include "render/summary/description.h"

#include "base/number.h"
#include "diff/cause.h"
#include "diff/drift.h"
#include "diff/timing.h"
#include "diff/verdict.h"
#include "profile/run_queue.h"
#include "render/summary/amount.h"

#include <math.h>

void fg_describe_facts(const struct fg_profile *profile, struct fg_buffer *text)
{
    const char *filters = fg_profile_fact(profile, FG_FILTERS_FACT);
    if (filters)
        fg_buffer_printf(text, " · " FG_FILTERS_FACT ": %s", filters);
    if (profile->levels.count)
        fg_buffer_printf(text, " · " FG_PEAK_FACT " %s",
                         fg_number_bytes((double)fg_profile_peak(profile)).text);
    for (size_t i = 0; i < profile->facts.count; i++) {
        struct fg_fact fact = profile->facts.items[i];
        if (fg_text_starts(fg_text_of(fact.label), FG_SAMPLED_FACTS))
            fg_buffer_printf(text, " · %s: %s", fact.label, fact.value);
    }
    const struct fg_origin *origin = &profile->origin;
    if (origin->start.epoch)
        fg_buffer_printf(text, " · %s",
                         fg_time_span(origin->start, origin->skipped, origin->duration).text);
}

struct fg_time_of_day fg_axis_clock(const struct fg_subject *subject)
{
    const struct fg_origin *origin = &subject->profile->origin;
    enum fg_axis axis = subject->options->axis;
    bool is_wanted = axis ? axis != FG_AXIS_SECONDS : origin->joined;
    return is_wanted ? origin->start : (struct fg_time_of_day){0};
}

bool fg_is_wall_clock(const struct fg_origin *origin)
{
    return origin->event && !strcmp(origin->event, FG_WALL_CLOCK);
}

/* The part of a column of samples that was taken on a CPU. */
static uint64_t count_running(const struct fg_profile *profile, enum fg_column_id samples)
{
    uint64_t count = 0;
    for (fg_stack_id id = 0; id < fg_profile_stack_count(profile); id++) {
        if (!fg_profile_is_wait(profile, id))
            count += fg_column_get(&profile->columns[samples], id);
    }
    return count;
}

static void describe_side(const struct fg_amount_format *format, enum fg_column_id weights,
                          enum fg_column_id samples, struct fg_buffer *text)
{
    const struct fg_profile *profile = format->profile;
    uint64_t all = fg_run_queue_count_once(profile, samples);
    uint64_t waits = fg_is_wall_clock(&profile->origin) ? all - count_running(profile, samples) : 0;
    fg_format_amount_and_samples(format, text, profile->columns[weights].total, all - waits);
    if (waits)
        fg_buffer_printf(text, ", %s wait%s", fg_number_grouped(waits).text, fg_plural(waits));
}

void fg_describe_totals(const struct fg_amount_format *format, struct fg_buffer *text)
{
    const struct fg_profile *profile = format->profile;
    const struct fg_origin *origin = &profile->origin;
    if (origin->waits)
        fg_buffer_printf(text, "off-CPU · ");
    else if (origin->event && origin->event != format->name)
        fg_buffer_printf(text, "%s · ", origin->event);
    if (profile->is_comparison) {
        fg_buffer_printf(text, "before ");
        describe_side(format, FG_BASELINE_WEIGHTS, FG_BASELINE_SAMPLES, text);
        fg_buffer_printf(text, " · after ");
    }
    describe_side(format, FG_WEIGHTS, FG_SAMPLES, text);
    if (origin->duration)
        fg_buffer_printf(text, " · over %s", fg_number_duration((double)origin->duration).text);
    fg_describe_facts(profile, text);
    const char *inputs = fg_profile_fact(profile, FG_INPUTS_FACT),
               *folded = fg_profile_fact(profile, FG_FOLDED_FACT);
    if (inputs)
        fg_buffer_printf(text, " · %s", inputs);
    if (folded)
        fg_buffer_printf(text, " · " FG_FOLDED_FACT " %s", folded);
}

void fg_describe_profile(const struct fg_subject *subject, struct fg_buffer *text)
{
    struct fg_amount_format format = fg_amount_format_of(subject);
    fg_describe_totals(&format, text);
    if (subject->profile->origin.command)
        fg_buffer_printf(text, " · %s", subject->profile->origin.command);
}

void fg_describe_total(const struct fg_change *change, struct fg_buffer *text)
{
    fg_buffer_printf(text, "the total %s by %.0f%%; if both sides did equal work, use --scale none",
                     change->total_ratio < 1 ? "fell" : "rose",
                     100 * fabs(change->total_ratio - 1));
}

void fg_describe_whole(const struct fg_change *change, const struct fg_profile *comparison,
                       struct fg_buffer *text)
{
    double share = change->test ? fg_change_of_whole(change, comparison) : 0;
    if (share != 0)
        fg_buffer_printf(text, "%s significantly, by %.2f%%%s", share > 0 ? "rose" : "fell",
                         100 * fabs(share), change->scale == 1 ? "" : " after scaling");
}

const char *fg_timing_title(enum fg_time_kind clock)
{
    return clock == FG_WALL_TIME ? "Wall time" : "CPU time";
}

void fg_describe_culprit(const struct fg_change *change, struct fg_regression regression,
                         struct fg_buffer *text)
{
    if (regression.clock)
        fg_buffer_printf(text, "the %s time", regression.clock);
    else if (regression.function == FG_NO_FUNCTION)
        fg_buffer_printf(text, "the whole profile");
    else
        fg_buffer_add(text, change->functions.items[regression.function].name);
}

void fg_describe_regression(const struct fg_change *change, const struct fg_profile *comparison,
                            struct fg_regression regression, double percent, struct fg_buffer *text)
{
    fg_describe_culprit(change, regression, text);
    fg_buffer_printf(text, " regressed by %.2f%% of the total before, which is above %g%%",
                     100 * regression.share, percent);
    if (regression.clock)
        return;
    struct fg_cause cause =
        fg_cause_find(change, comparison, regression.function, regression.extent);
    if (cause.stack == FG_ROOT_STACK)
        return;
    if (fabs(cause.share - regression.share) < 1e-4)
        fg_buffer_printf(text, "; all of it is under ");
    else
        fg_buffer_printf(text, "; %+.2f%% is under ", 100 * cause.share);
    fg_cause_spell(cause, comparison, text);
}

void fg_describe_scale(const struct fg_change *change, struct fg_buffer *text)
{
    static const char *const reasons[] = {
        [FG_SCALE_AUTO] = "going by the functions that did not change",
        [FG_SCALE_TOTAL] = "to make the totals equal",
        [FG_SCALE_NONE] = "to compare runs as measured",
        [FG_SCALE_GIVEN] = "as given",
    };
    fg_buffer_printf(text, "before × %.4g, %s", change->scale, reasons[change->options.scaling]);
    if (!fg_change_may_hide_uniform_change(change))
        return;
    fg_buffer_printf(text, " (");
    fg_describe_total(change, text);
    fg_buffer_printf(text, ")");
}

void fg_describe_timing(const struct fg_change *change, const struct fg_profile *comparison,
                        enum fg_time_kind clock, struct fg_buffer *text)
{
    struct fg_timing timing = fg_timing_of(comparison, clock, change->options.alpha);
    fg_buffer_printf(text, "%s → %s a run, %+.1f%%", fg_number_duration(timing.before).text,
                     fg_number_duration(timing.after).text, 100 * timing.change);
    if (isfinite(timing.error))
        fg_buffer_printf(text, " (%+.1f%% to %+.1f%%, with %g%% confidence)",
                         100 * fmax(timing.change - timing.error, -1),
                         100 * (timing.change + timing.error),
                         100 * fg_timing_confidence(change->options.alpha));
    else
        fg_buffer_printf(text, " (one pair of runs gives no interval)");
    if (clock == FG_WALL_TIME && change->options.pairing == FG_PAIRED_TOGETHER)
        fg_buffer_printf(text, ", while sharing CPUs");
}

static void describe_one_run_a_side(const struct fg_change *change, struct fg_buffer *text)
{
    const struct fg_noise_run *runs = change->noise.runs;
    fg_buffer_printf(text,
                     "%s, and a margin of ±%.0f%% for drift between the two runs; several "
                     "runs a side would be surer",
                     runs[0].blocks > 1 || runs[1].blocks > 1 ? "the variation within each run"
                                                              : "that of sampling",
                     100 * fg_drift_margin(&change->noise));
}

void fg_describe_test(const struct fg_change *change, struct fg_buffer *text)
{
    if (!change->test) {
        fg_buffer_printf(text, "sample counts are unknown, so no significance is claimed");
        return;
    }
    if (change->test == FG_TEST_SAMPLES)
        describe_one_run_a_side(change, text);
    else if (change->noise.is_paired)
        fg_buffer_printf(text, "tested against the variation between %zu pairs of runs, made %s",
                         change->runs_before,
                         change->options.pairing == FG_PAIRED_TOGETHER ? "together" : "in turn");
    else
        fg_buffer_printf(text, "tested against the variation between %zu + %zu runs",
                         change->runs_before, change->runs_after);
    if (change->omits_preemption)
        fg_buffer_printf(text, "; time preempted is no evidence");
    if (change->max_guessed_period == 1)
        fg_buffer_printf(text, "; weights taken for sample counts");
    else if (change->max_guessed_period)
        fg_buffer_printf(text, "; a sample taken to weigh %s",
                         fg_number_grouped(change->min_guessed_period).text);
    if (change->min_guessed_period < change->max_guessed_period)
        fg_buffer_printf(text, " to %s, by run",
                         fg_number_grouped(change->max_guessed_period).text);
    fg_buffer_printf(text, "; alpha %g", change->options.alpha);
}
