#include "cli/sides.h"

#include "cli/comparison.h"
#include "cli/filter_names.h"
#include "cli/inputs.h"
#include "cli/option.h"
#include "profile/merge.h"

bool fg_count_before(const struct fg_settings *settings, size_t *before, struct fg_error *error)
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
    fg_name_filters(settings, comparison);
    return true;
}

bool fg_read_comparison(const struct fg_settings *settings, size_t before,
                        struct fg_profile *comparison, struct fg_error *error)
{
    struct fg_settings reading = *settings;
    reading.filter = fg_comparison_early_filter(settings);
    /* Blocks of time stand in for further runs. */
    reading.read.keep_timeline = settings->operands.count == 2;
    return read_runs(&reading, before, comparison, error) &&
           fg_check_stacks(&reading, comparison, error);
}

bool fg_count_optional_before(const struct fg_settings *settings, size_t *before,
                              struct fg_error *error)
{
    if (settings->first_after)
        return (!settings->files_from || fg_fail(error, "--vs excludes --files-from")) &&
               fg_count_before(settings, before, error);
    return (!settings->scale_given && !fg_option_is_given(settings, "period")) ||
           fg_fail(error, "--scale and --period need two sides, as in BEFORE --vs AFTER");
}
