#include "cli/comparison.h"

#include "cli/inputs.h"
#include "cli/messages.h"
#include "cli/option.h"
#include "diff/charging.h"
#include "diff/gate.h"
#include "diff/inlining.h"
#include "diff/matching.h"
#include "diff/verdict.h"
#include "profile/rewrite.h"
#include "render/summary/description.h"

bool fg_comparison_check_options(const struct fg_settings *settings, struct fg_error *error)
{
    return settings->fail_above >= 0 || !fg_option_is_given(settings, "gate") ||
           fg_fail(error, "--gate says what --fail-above checks; give that too");
}

/* --scale total makes the totals of what is left equal. */
static bool filters_later(const struct fg_settings *settings)
{
    const struct fg_filter *filter = &settings->filter;
    return (filter->focus || filter->ignore || filter->hide || filter->show) &&
           settings->change.scaling != FG_SCALE_TOTAL;
}

/* Stacks are chosen before any frame is left out, so then the whole filter waits, but for the
 * choice of calls, which a comparison no longer has. */
struct fg_filter fg_comparison_early_filter(const struct fg_settings *settings)
{
    struct fg_filter of_calls = {.min_duration = settings->filter.min_duration,
                                 .duration_limit = settings->filter.duration_limit};
    return filters_later(settings) ? of_calls : settings->filter;
}

static void match(struct fg_profile *comparison, const struct fg_settings *settings)
{
    fg_profile_apply_view(comparison, settings->filter.view);
    fg_profile_match_frames(comparison);
    fg_profile_charge_to_program(comparison);
}

void fg_comparison_analyze(struct fg_change *change, struct fg_profile *comparison,
                           const struct fg_settings *settings)
{
    if (!filters_later(settings)) {
        match(comparison, settings);
        fg_change_analyze(change, comparison, &settings->change);
        return;
    }
    struct fg_profile whole;
    struct fg_change of_whole;
    fg_profile_copy(&whole, comparison);
    fg_profile_filter(&whole, &(struct fg_filter){.drop_inlined = settings->filter.drop_inlined});
    match(&whole, settings);
    fg_change_analyze(&of_whole, &whole, &settings->change);
    fg_profile_filter(comparison, &settings->filter);
    match(comparison, settings);
    fg_change_analyze_part(change, comparison, &of_whole);
    fg_change_free(&of_whole);
    fg_profile_free(&whole);
}

/* A pass must not read as proof that nothing rose. */
static void qualify_pass(const struct fg_change *change, const struct fg_profile *comparison,
                         const struct fg_settings *settings, struct fg_buffer *text)
{
    struct fg_change by_size = *change;
    by_size.test = FG_TEST_NONE;
    struct fg_regression doubt =
        fg_gate_check(&by_size, comparison, settings->gate, settings->fail_above);
    if (fg_change_may_hide_uniform_change(change) &&
        100 * (change->total_ratio - 1) > settings->fail_above) {
        fg_buffer_printf(text, " after scaling, but ");
        fg_describe_total(change, text);
    } else if (doubt.share > 0) {
        fg_buffer_printf(text, ", but ");
        fg_describe_culprit(change, doubt, text);
        fg_buffer_printf(
            text, " rose by %.2f%% of the total before, which may be noise; more runs would tell",
            100 * doubt.share);
    }
}

struct gate_result {
    int status;
    struct fg_buffer message;
    bool is_plain_pass;
};

static struct gate_result check_gate(const struct fg_change *change,
                                     const struct fg_profile *comparison,
                                     const struct fg_settings *settings)
{
    struct gate_result result = {FG_EXIT_DONE};
    struct fg_regression found =
        fg_gate_check(change, comparison, settings->gate, settings->fail_above);
    if (found.share > 0) {
        result.status = FG_EXIT_REGRESSION;
        fg_describe_regression(change, comparison, found, settings->fail_above, &result.message);
    } else if (settings->compare.was_interrupted) {
        result.status = FG_EXIT_FAILED;
        fg_buffer_printf(&result.message,
                         "--fail-above cannot pass, since the runs were interrupted");
    } else {
        fg_buffer_printf(&result.message, "--fail-above passed");
        size_t length = result.message.count;
        qualify_pass(change, comparison, settings, &result.message);
        result.is_plain_pass = result.message.count == length;
    }
    return result;
}

/* As difffolded.pl does, this scales the side before and rounds it down. */
static void scale_baseline(struct fg_profile *comparison, const struct fg_change *change)
{
    struct fg_column *columns = comparison->columns, before = columns[FG_BASELINE_WEIGHTS];
    columns[FG_BASELINE_WEIGHTS] = (struct fg_column){0};
    for (fg_stack_id id = 0; id < before.count; id++) {
        long double weight = before.items[id];
        weight = change->options.scaling == FG_SCALE_TOTAL
                     ? weight * columns[FG_WEIGHTS].total / before.total
                     : weight * change->scale;
        fg_column_add(&columns[FG_BASELINE_WEIGHTS], id,
                      weight < UINT64_MAX ? (uint64_t)weight : UINT64_MAX);
    }
    free(before.items);
}

static int write_and_gate(struct fg_destination *destination, const struct fg_settings *settings,
                          struct fg_profile *shown, const struct fg_change *change,
                          const struct fg_profile *analyzed, struct fg_error *error)
{
    if (!fg_check_stacks(settings, shown, error))
        return fg_failed(error);
    struct fg_settings judged = *settings;
    struct gate_result gate = {FG_EXIT_DONE, .is_plain_pass = true};
    if (settings->fail_above >= 0) {
        gate = check_gate(change, analyzed, settings);
        judged.render.gate_message = fg_buffer_string(&gate.message);
        judged.render.has_gate_tripped = gate.status != FG_EXIT_DONE;
    }
    bool is_written =
        fg_destination_write(destination, &judged, shown, shown == analyzed ? change : NULL, error);
    if (is_written && settings->fail_above >= 0 && !change->test)
        fg_say("--fail-above goes by size alone, since sample counts are unknown");
    if (is_written && !gate.is_plain_pass)
        (gate.status ? fg_complain : fg_say)("%s", judged.render.gate_message);
    fg_buffer_free(&gate.message);
    return is_written ? gate.status : fg_failed(error);
}

static int show_change(struct fg_destination *destination, const struct fg_settings *settings,
                       struct fg_profile *comparison, struct fg_error *error)
{
    struct fg_change change;
    fg_comparison_analyze(&change, comparison, settings);
    if (comparison->origin.judged.scale <= 0) /* A saved comparison has its warnings already. */
        fg_note_inlining(comparison, &change);
    if (!change.test && !settings->change.untested && !destination->writer->is_readable)
        fg_profile_note(comparison, FG_HINT,
                        "sample counts are unknown, so every change is coloured and none is "
                        "called significant; if the weights are samples, give their --period");
    int status = write_and_gate(destination, settings, comparison, &change, comparison, error);
    fg_change_free(&change);
    return status;
}

/* Folded text keeps the names as they are, so the scale and the gate use a copy with matched names.
 */
static int show_sides(struct fg_destination *destination, const struct fg_settings *settings,
                      struct fg_profile *comparison, struct fg_error *error)
{
    struct fg_profile copy = {0};
    struct fg_change change = {.options.scaling = FG_SCALE_NONE};
    if (settings->scale_given || settings->fail_above >= 0) {
        fg_profile_copy(&copy, comparison);
        fg_comparison_analyze(&change, &copy, settings);
    }
    if (filters_later(settings))
        fg_profile_filter(comparison, &settings->filter);
    fg_profile_apply_view(comparison, settings->filter.view);
    if (settings->strip_addresses)
        fg_profile_strip_addresses(comparison);
    if (settings->scale_given && change.options.scaling != FG_SCALE_NONE)
        scale_baseline(comparison, &change);
    int status = write_and_gate(destination, settings, comparison, &change, &copy, error);
    fg_change_free(&change);
    fg_profile_free(&copy);
    return status;
}

int fg_comparison_report(struct fg_destination *destination, const struct fg_settings *settings,
                         struct fg_profile *comparison)
{
    struct fg_error error;
    return (destination->writer->shows_change ? show_change : show_sides)(destination, settings,
                                                                          comparison, &error);
}
