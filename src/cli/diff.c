/* diff.c: the command that compares runs. */
#include "cli/comparison.h"
#include "cli/inputs.h"
#include "cli/messages.h"

#include "profile/merge.h"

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

static bool read_comparison(const struct fg_settings *settings, size_t before,
                            struct fg_profile *comparison, struct fg_error *error)
{
    struct fg_settings reading = *settings;
    reading.filter = fg_comparison_early_filter(settings);
    /* Blocks of time stand in for further runs. */
    reading.read.keep_timeline = settings->operands.count == 2;
    return read_runs(&reading, before, comparison, error) &&
           fg_check_stacks(&reading, comparison, error);
}

/* A saved comparison keeps what was known of how its runs were made. */
static void recall_method(struct fg_settings *settings, const struct fg_change_options *saved)
{
    settings->change.pairing = saved->pairing;
    settings->change.drift = saved->drift;
    if ((saved->pairing || saved->drift > 0) && !settings->scale_given) {
        settings->change.scaling = saved->scaling;
        settings->change.scale = saved->scale;
    }
}

static int run_diff(struct fg_settings *settings)
{
    struct fg_error error;
    struct fg_destination destination;
    size_t before;
    if (!count_before(settings, &before, &error) ||
        !fg_comparison_check_options(settings, &error) ||
        !fg_destination_choose(&destination, &fg_diff_command, settings, &error))
        return fg_misused(&fg_diff_command, &error);
    struct fg_profile comparison;
    fg_profile_init(&comparison);
    bool is_read = fg_destination_open(&destination, settings, &error) &&
                   read_comparison(settings, before, &comparison, &error);
    recall_method(settings, &comparison.origin.judged);
    int status =
        is_read ? fg_comparison_report(&destination, settings, &comparison) : fg_failed(&error);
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
