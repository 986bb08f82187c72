/* view.c: fgraph view. */
#include "cli/comparison.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "cli/sides.h"
#include "diff/inlining.h"
#include "tui/terminal.h"
#include "tui/tui.h"

#include <limits.h>
#include <malloc.h>
#include <unistd.h>

static bool read_sides(struct fg_settings *settings, size_t before, struct fg_profile *profile,
                       struct fg_change *change, struct fg_error *error)
{
    settings->filter.view = settings->render.native ? FG_VIEW_NATIVE : FG_VIEW_FOLDED;
    if (!fg_read_comparison(settings, before, profile, error))
        return false;
    fg_comparison_analyze(change, profile, settings);
    fg_note_inlining(profile, change);
    return true;
}

static bool read_merged(struct fg_settings *settings, struct fg_profile *profile,
                        struct fg_change *change, struct fg_error *error)
{
    settings->filter.view = settings->render.native ? FG_VIEW_NATIVE : FG_VIEW_RENAMED;
    settings->read.keep_timeline = true;
    if (!fg_read_inputs(settings, settings->operands.items, settings->operands.count, profile,
                        error))
        return false;
    if (profile->is_comparison) {
        fg_profile_apply_view(profile, settings->filter.view);
        fg_analyze_saved(change, settings, profile, &settings->render);
    }
    return true;
}

static bool check_terminal(struct fg_error *error)
{
    return isatty(STDOUT_FILENO)
               ? fg_terminal_check(error)
               : fg_fail(error, "standard output is no terminal; fgraph top prints a table, and "
                                "ssh needs -t");
}

/* A key may free and allocate arrays over all stacks. Getting their pages from the kernel each time
 * would take longer than filling them. */
static void keep_freed_memory(void)
{
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
}

static bool view(struct fg_settings *settings, size_t before, struct fg_profile *profile,
                 struct fg_change *change, struct fg_error *error)
{
    if (!(before ? read_sides(settings, before, profile, change, error)
                 : read_merged(settings, profile, change, error)))
        return false;
    struct fg_settings as_map = *settings;
    as_map.render.is_heat_map = true;
    if (!fg_check_stacks(&as_map, profile, error))
        return false;
    fg_say_notes(profile);
    keep_freed_memory();
    return fg_tui_view(profile, profile->is_comparison ? change : NULL, &settings->render, error);
}

static int run_view(struct fg_settings *settings)
{
    struct fg_error error;
    size_t before = 0;
    if (!fg_count_optional_before(settings, &before, &error))
        return fg_misused(&fg_view_command, &error);
    if (!settings->render.axis && fg_window_has_clock(settings->read.window))
        settings->render.axis = FG_AXIS_CLOCK_IF_ANY;
    struct fg_arena storage = {0};
    struct fg_change change = {0};
    struct fg_profile profile;
    fg_profile_init(&profile);
    bool done = check_terminal(&error) && fg_list_inputs(settings, &storage, &error) &&
                view(settings, before, &profile, &change, &error);
    fg_change_free(&change);
    fg_profile_free(&profile);
    fg_arena_free(&storage);
    return done ? FG_EXIT_DONE : fg_failed(&error);
}

const struct fg_command fg_view_command = {
    .name = "view",
    .operands = "[FILE...], or BEFORE... --vs AFTER...",
    .summary = "explore a profile in the terminal",
    .examples = "fgraph view perf.data\tpress ? for the keys\n"
                "fgraph view old.data --vs new.data\tred is more, blue is less\n"
                "fgraph view --time 10:16,10:20 cpu-*.data\tone host's files, by the clock\n",
    .bit = FG_VIEW_COMMAND,
    .run = run_view,
};
