/* diff.c: the command that compares runs. */
#include "cli/comparison.h"
#include "cli/messages.h"
#include "cli/sides.h"
#include "render/limits.h"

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
    if (!fg_count_before(settings, &before, &error) ||
        !fg_comparison_check_options(settings, &error) ||
        !fg_destination_choose(&destination, &fg_diff_command, settings, &error))
        return fg_misused(&fg_diff_command, &error);
    struct fg_profile comparison;
    fg_profile_init(&comparison);
    bool is_read = fg_destination_open(&destination, settings, &error) &&
                   fg_read_comparison(settings, before, &comparison, &error);
    recall_method(settings, &comparison.origin.judged);
    int status = is_read && fg_check_listing(&comparison, &error)
                     ? fg_comparison_report(&destination, settings, &comparison)
                     : fg_failed(&error);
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
    .formats = "svg png folded text markdown json",
    .output_stem = "diff",
    .bit = FG_DIFF,
    .run = run_diff,
};
