/* annotate.c: fgraph annotate. */
#include "cli/comparison.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "cli/reports.h"
#include "cli/sides.h"
#include "cli/sources.h"
#include "diff/charging.h"
#include "diff/lines.h"
#include "profile/line_sums.h"
#include "profile/rewrite.h"
#include "profile/system_code.h"
#include "render/summary/annotation.h"
#include "symbol/frame_builder.h"

static const char *explain_no_lines(const struct fg_profile *profile,
                                    const struct fg_function *function)
{
    if (profile->lines.was_dropped)
        return "an SVG's lines cannot be filtered; give the recording, or no filter";
    if (fg_module_kind(function->module) == FG_KIND_KERNEL)
        return "fgraph reads neither of the kernel";
    if (fg_is_javascript(function->module))
        return "its script was not read; record it with fgraph record -o FILE.data";
    if (!profile->builds.ids.entries.count && !profile->lines.sums.count && !profile->is_comparison)
        return "the input has none; give a recording from fgraph record -o FILE.data, or a "
               "perf.data";
    return "build it with -g, install its debug symbols, or try --debuginfod or --symfs";
}

/* Notes why the lines may not mean what they seem to. */
static void qualify_lines(const struct fg_settings *settings, struct fg_profile *profile,
                          struct fg_text module)
{
    if (fg_is_javascript(module) && profile->origin.event) /* V8's own profiles have none. */
        fg_profile_note(profile, FG_HINT,
                        "until V8 has optimized a function, all its weight is on its first line");
    if (!profile->is_comparison && settings->operands.count > 1 &&
        fg_builds_lists(&profile->builds, module) && !fg_builds_has_one(&profile->builds, module))
        fg_profile_note(profile, FG_HINT,
                        "the inputs do not all have the same build of %.*s, so lines that moved "
                        "are mixed up; to compare builds, use --vs",
                        FG_PRINTED(module));
}

/* Fails if there is nothing to show, and notes what only partly is. */
static bool check_lines(const struct fg_settings *settings, struct fg_profile *profile,
                        const struct fg_change *change, struct fg_error *error)
{
    const char *name = settings->render.table.annotated;
    struct fg_annotations annotations;
    fg_annotations_build(&annotations, &(struct fg_subject){profile, change, &settings->render},
                         name);
    bool has_any = false;
    for (size_t i = 0; i < annotations.count; i++)
        has_any |= annotations.items[i].runs.count || annotations.items[i].instruction_count;
    const struct fg_annotation *first = annotations.items;
    const struct fg_function *function = first->function->function;
    if (first->runs.count)
        qualify_lines(settings, profile, function->module);
    if (!has_any)
        fg_error_set(error, "%s has neither lines nor instructions: %s", name,
                     explain_no_lines(profile, function));
    else if (!first->runs.count)
        fg_profile_note(profile, FG_HINT, "%s has no lines: %s", name,
                        explain_no_lines(profile, function));
    else if (!first->instruction_count && !change &&
             fg_builds_lists(&profile->builds, function->module))
        fg_profile_note(
            profile, FG_HINT,
            "instructions need the one build of %.*s that was recorded, for x86-64 or 64-bit Arm",
            FG_PRINTED(function->module));
    fg_annotations_free(&annotations);
    return has_any;
}

/* "fib" stands for "fib (app.py)", if nothing else could be meant. The result is the profile's. */
static const char *complete_name(const struct fg_frames *frames, const char *name)
{
    const char *whole = NULL;
    for (fg_frame_id id = 1; id < frames->rows.count; id++) {
        struct fg_text candidate = fg_frames_name(frames, id), rest = candidate;
        if (!fg_text_drop_prefix(&rest, name) || (rest.length && !fg_text_starts(rest, " (")))
            continue;
        if (!rest.length || (whole && whole != candidate.data))
            return name;
        whole = candidate.data;
    }
    return whole ? whole : name;
}

static bool read_one_side(struct fg_settings *settings, struct fg_profile *profile,
                          struct fg_error *error)
{
    if (!fg_read_inputs(settings, settings->operands.items, settings->operands.count, profile,
                        error) ||
        !fg_check_stacks(settings, profile, error))
        return false;
    if (profile->is_comparison)
        return fg_fail(
            error, "a saved comparison has no lines; give both recordings, as BEFORE --vs AFTER");
    fg_profile_apply_view(profile, settings->filter.view);
    fg_profile_sum_lines(profile, settings->read.jobs);
    settings->render.table.annotated =
        complete_name(&profile->frames, settings->render.table.annotated);
    return true;
}

/* The scale and the noise are those of fgraph diff, which knows no positions. */
static bool read_both_sides(struct fg_settings *settings, size_t before, struct fg_profile *profile,
                            struct fg_change *change, struct fg_error *error)
{
    if (!fg_read_comparison(settings, before, profile, error))
        return false;
    settings->render.table.annotated =
        complete_name(&profile->frames, settings->render.table.annotated);
    size_t run = fg_find_run_without_lines(profile, settings->render.table.annotated);
    if (run < profile->runs.count)
        return fg_fail(error,
                       "%s: its stacks have no lines of %s; give recordings or pprof files of code "
                       "that was built with -g, and not SVGs or folded text",
                       fg_input_name(settings->operands.items[run]),
                       settings->render.table.annotated);
    struct fg_profile placed;
    fg_profile_copy(&placed, profile);
    fg_profile_drop_positions(profile);
    fg_comparison_analyze(change, profile, settings);
    fg_profile_filter(&placed, &settings->filter);
    fg_profile_apply_view(&placed, settings->filter.view);
    fg_profile_charge_to_program(&placed);
    placed.lines = profile->lines;
    fg_compare_lines(&placed, change, settings->render.table.annotated);
    profile->lines = placed.lines;
    placed.lines = (struct fg_line_table){0};
    fg_profile_take_notes(profile, &placed);
    fg_profile_free(&placed);
    return true;
}

static bool annotate(struct fg_settings *settings, size_t before,
                     struct fg_destination *destination, struct fg_error *error)
{
    struct fg_change both = {0}, *change = before ? &both : NULL;
    struct fg_profile profile;
    fg_profile_init(&profile);
    bool done = (change ? read_both_sides(settings, before, &profile, change, error)
                        : read_one_side(settings, &profile, error)) &&
                fg_check_function(&profile, settings->render.table.annotated, error) &&
                check_lines(settings, &profile, change, error);
    if (done) {
        fg_load_function_source(settings, &profile);
        done = fg_destination_write(destination, settings, &profile, change, error);
    }
    fg_change_free(&both);
    fg_profile_free(&profile);
    return done;
}

static bool take_function(struct fg_settings *settings, struct fg_error *error)
{
    struct fg_strings *operands = &settings->operands;
    if (!operands->count || settings->first_after == 1)
        return fg_fail(error, "name a function, as fgraph top lists them");
    if (settings->read.naming.source_lines)
        return fg_fail(error, "--srcline would make a function of each line; leave it out");
    settings->read.naming.annotated = settings->render.table.annotated = operands->items[0];
    settings->read.naming.positions = FG_POSITIONS_CODE;
    memmove(operands->items, operands->items + 1, --operands->count * sizeof *operands->items);
    settings->first_after -= settings->first_after > 0;
    return true;
}

static int run_annotate(struct fg_settings *settings)
{
    struct fg_error error;
    struct fg_destination destination;
    size_t before = 0;
    if (!take_function(settings, &error) || !fg_count_optional_before(settings, &before, &error) ||
        !fg_destination_choose(&destination, &fg_annotate_command, settings, &error))
        return fg_misused(&fg_annotate_command, &error);
    struct fg_arena storage = {0};
    bool done = fg_list_inputs(settings, &storage, &error) &&
                fg_destination_open(&destination, settings, &error) &&
                annotate(settings, before, &destination, &error);
    fg_destination_close(&destination);
    fg_arena_free(&storage);
    return done ? FG_EXIT_DONE : fg_failed(&error);
}

const struct fg_command fg_annotate_command = {
    .name = "annotate",
    .operands = "FUNCTION [FILE...], or FUNCTION BEFORE... --vs AFTER...",
    .summary = "show a function's hot lines and instructions",
    .examples = "fgraph annotate parse_line perf.data\tthe name is as fgraph top lists it\n"
                "fgraph annotate parse_line old.data --vs new.data\twhich lines changed?\n"
                "fgraph annotate --source-path /build=. main cpu.svg\tbuilt somewhere else\n",
    .formats = "text markdown json",
    .output_stem = "annotate",
    .bit = FG_ANNOTATE,
    .run = run_annotate,
};
