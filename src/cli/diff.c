/* diff.c: the command that compares runs. */
#include "cli/destination.h"
#include "cli/inputs.h"
#include "cli/messages.h"

#include "diff/gate.h"
#include "diff/inlining.h"
#include "diff/matching.h"
#include "diff/verdict.h"
#include "profile/merge.h"
#include "profile/rewrite.h"
#include "render/summary/description.h"

/* Sets `before` to the number of baseline files, or to 0 for one file that has both sides. */
static bool count_before(const struct fg_settings *settings, size_t *before, struct fg_error *error)
{
    size_t count = settings->operands.count;
    *before = settings->first_after ? settings->first_after - 1 : count / 2;
    if (settings->read.group_by == FG_GROUP_FILE)
        return fg_fail(error, "with --group-by file no stack would be on both sides");
    if (settings->first_after ? !*before || *before == count : !count || count > 2)
        return fg_fail(
            error,
            "name two profiles, BEFORE and AFTER, or several runs of each as A1 A2 --vs B1 B2");
    return true;
}

/* Equal units are not enough, since two tracepoints both count samples. All clocks are comparable.
 */
static bool check_events(const struct fg_settings *settings, const struct fg_profile *comparison,
                         const struct fg_profile *run, struct fg_error *error)
{
    const char *a = comparison->origin.event, *b = run->origin.event;
    if (!a || !b || !strcmp(a, b) || settings->read.count_samples ||
        (comparison->unit == FG_UNIT_NANOSECONDS && run->unit == FG_UNIT_NANOSECONDS))
        return true;
    return fg_fail(error,
                   "one has the event %s and the other %s; pick an event that both have "
                   "with --event, or count samples with --samples",
                   a, b);
}

static bool add_run(const struct fg_settings *settings, size_t index, size_t before,
                    struct fg_profile *comparison, struct fg_error *error)
{
    const char *const *paths = settings->operands.items;
    struct fg_profile run;
    fg_profile_init(&run);
    if (!fg_read_inputs(settings, paths + index, 1, &run, error)) {
        fg_profile_free(&run);
        return false;
    }
    /* A thread that --comm picks may well be missing on one side. */
    bool added = (!run.measurements.count || fg_check_stacks(settings, &run, error)) &&
                 check_events(settings, comparison, &run, error) &&
                 fg_profile_add_run(comparison, &run, index < before, error);
    if (!added && index)
        fg_error_locate(error, "%s and %s", fg_input_name(paths[0]), fg_input_name(paths[index]));
    else if (!added)
        fg_error_locate(error, "%s", fg_input_name(paths[0]));
    fg_profile_free(&run);
    return added;
}

static void name_side(struct fg_buffer *text, const char *const *paths, size_t count,
                      const char *side)
{
    fg_buffer_printf(text, "%s", fg_input_name(paths[0]));
    if (count > 1)
        fg_buffer_printf(text, " and %zu more", count - 1);
    fg_buffer_printf(text, " (%s)", side);
}

static void name_inputs(const struct fg_settings *settings, size_t before,
                        struct fg_profile *comparison)
{
    struct fg_buffer text = {0};
    name_side(&text, settings->operands.items, before, "before");
    fg_buffer_printf(&text, " vs ");
    name_side(&text, settings->operands.items + before, settings->operands.count - before, "after");
    fg_profile_add_fact(comparison, FG_INPUTS_FACT, "%s", fg_buffer_string(&text));
    fg_buffer_free(&text);
}

static bool read_runs(const struct fg_settings *settings, size_t before,
                      struct fg_profile *comparison, struct fg_error *error)
{
    if (!before)
        return fg_read_inputs(settings, settings->operands.items, 1, comparison, error) &&
               (comparison->is_comparison ||
                fg_fail(error, "%s: it is one profile; name another to compare it with",
                        fg_input_name(settings->operands.items[0])));
    for (size_t i = 0; i < settings->operands.count; i++) {
        if (!add_run(settings, i, before, comparison, error))
            return false;
    }
    name_inputs(settings, before, comparison);
    return true;
}

/* An automatic scale needs all stacks, so --focus and --ignore wait until it is known. */
static bool filters_later(const struct fg_settings *settings)
{
    return (settings->filter.focus || settings->filter.ignore) &&
           settings->change.scaling == FG_SCALE_AUTO;
}

static bool read_comparison(const struct fg_settings *settings, size_t before,
                            struct fg_profile *comparison, struct fg_error *error)
{
    struct fg_settings reading = *settings;
    if (filters_later(settings))
        reading.filter = (struct fg_filter){0};
    return read_runs(&reading, before, comparison, error) &&
           fg_check_stacks(&reading, comparison, error);
}

/* Leaves the comparison filtered, and with the names that both sides share. */
static void analyze(struct fg_change *change, struct fg_profile *comparison,
                    const struct fg_settings *settings)
{
    if (!filters_later(settings)) {
        fg_profile_match_frames(comparison);
        fg_change_analyze(change, comparison, &settings->change);
        return;
    }
    struct fg_profile whole;
    struct fg_change of_whole;
    fg_profile_copy(&whole, comparison);
    fg_profile_match_frames(&whole);
    fg_change_analyze(&of_whole, &whole, &settings->change);
    fg_profile_filter(comparison, &settings->filter);
    fg_profile_match_frames(comparison);
    fg_change_analyze_part(change, comparison, &of_whole);
    fg_change_free(&of_whole);
    fg_profile_free(&whole);
}

/* Says where the regression is if the gate trips, and returns the exit status. */
static int report_gate(const struct fg_change *change, const struct fg_profile *comparison,
                       const struct fg_settings *settings)
{
    struct fg_regression found =
        fg_gate_check(change, comparison, settings->gate, settings->fail_above);
    struct fg_buffer text = {0};
    if (!change->test)
        fg_say("--fail-above goes by size alone, since sample counts are unknown");
    if (found.share > 0) {
        fg_describe_regression(change, comparison, found, settings->fail_above, &text);
        fg_complain("%s", fg_buffer_string(&text));
    } else if (fg_change_may_hide_uniform_change(change) && change->total_ratio > 1) {
        fg_describe_total(change, &text);
        fg_say("--fail-above passed after scaling, but %s", fg_buffer_string(&text));
    }
    fg_buffer_free(&text);
    return found.share > 0 ? FG_EXIT_REGRESSION : FG_EXIT_DONE;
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
    if (!fg_check_stacks(settings, shown, error) ||
        !fg_destination_write(destination, settings, shown, shown == analyzed ? change : NULL,
                              error))
        return fg_failed(error);
    return settings->fail_above >= 0 ? report_gate(change, analyzed, settings) : FG_EXIT_DONE;
}

static int show_change(struct fg_destination *destination, const struct fg_settings *settings,
                       struct fg_profile *comparison, struct fg_error *error)
{
    struct fg_change change;
    analyze(&change, comparison, settings);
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
        analyze(&change, &copy, settings);
    }
    if (filters_later(settings))
        fg_profile_filter(comparison, &settings->filter);
    if (settings->strip_addresses)
        fg_profile_strip_addresses(comparison);
    if (settings->scale_given && change.options.scaling != FG_SCALE_NONE)
        scale_baseline(comparison, &change);
    int status = write_and_gate(destination, settings, comparison, &change, &copy, error);
    fg_change_free(&change);
    fg_profile_free(&copy);
    return status;
}

static int run_diff(struct fg_settings *settings)
{
    struct fg_error error;
    struct fg_destination destination;
    size_t before;
    if (!count_before(settings, &before, &error) ||
        !fg_destination_choose(&destination, &fg_diff_command, settings, &error))
        return fg_misused(&fg_diff_command, &error);
    struct fg_profile comparison;
    fg_profile_init(&comparison);
    int status;
    if (!fg_destination_open(&destination, settings, &error) ||
        !read_comparison(settings, before, &comparison, &error))
        status = fg_failed(&error);
    else if (destination.writer->shows_change)
        status = show_change(&destination, settings, &comparison, &error);
    else
        status = show_sides(&destination, settings, &comparison, &error);
    fg_destination_close(&destination);
    fg_profile_free(&comparison);
    return status;
}

const struct fg_command fg_diff_command = {
    .name = "diff",
    .operands = "BEFORE AFTER, or BEFORE... --vs AFTER...",
    .summary = "show what changed between profiles, and whether it is real",
    .examples =
        "fgraph diff old.data new.data > diff.svg\tred is more, blue is less, grey is noise\n"
        "fgraph diff a1 a2 a3 --vs b1 b2 b3 --format text\tseveral runs show how much runs vary\n"
        "fgraph diff old.svg new.svg -o pr.md --fail-above 2\ta gate for CI\n",
    .formats = "svg folded text markdown json",
    .output_stem = "diff",
    .bit = FG_DIFF,
    .run = run_diff,
};
