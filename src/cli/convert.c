/* convert.c: the commands that read profiles and write them as one: collapse, render, heatmap and
 * top. They differ only in their options and formats. */
#include "cli/destination.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "cli/reports.h"

static int convert(const struct fg_command *command, struct fg_settings *settings)
{
    struct fg_error error;
    struct fg_destination destination;
    if (!fg_destination_choose(&destination, command, settings, &error))
        return fg_misused(command, &error);
    if (settings->render.is_heat_map &&
        !fg_check_heat_options(settings, destination.writer, &error)) {
        fg_destination_close(&destination);
        return fg_misused(command, &error);
    }
    if (!settings->render.axis && fg_window_has_clock(settings->read.window))
        settings->render.axis = FG_AXIS_CLOCK_IF_ANY;
    struct fg_arena storage = {0};
    struct fg_profile profile;
    fg_profile_init(&profile);
    bool done = fg_list_inputs(settings, &storage, &error) &&
                fg_destination_open(&destination, settings, &error) &&
                fg_read_inputs(settings, settings->operands.items, settings->operands.count,
                               &profile, &error) &&
                fg_check_stacks(settings, &profile, &error) &&
                fg_check_table(settings, &profile, &error) &&
                fg_destination_write(&destination, settings, &profile, NULL, &error);
    fg_destination_close(&destination);
    fg_profile_free(&profile);
    fg_arena_free(&storage);
    return done ? FG_EXIT_DONE : fg_failed(&error);
}

static int run_collapse(struct fg_settings *settings)
{
    return convert(&fg_collapse_command, settings);
}

static int run_render(struct fg_settings *settings)
{
    return convert(&fg_render_command, settings);
}

static int run_heatmap(struct fg_settings *settings)
{
    settings->render.is_heat_map = true;
    if (!settings->read.measure && settings->render.heat.kind != FG_HEAT_SUBSECOND)
        settings->read.measure = FG_MEASURE_WAITS_IF_ANY;
    return convert(&fg_heatmap_command, settings);
}

static int run_top(struct fg_settings *settings)
{
    struct fg_error error;
    if (!fg_check_top_options(settings, &error))
        return fg_misused(&fg_top_command, &error);
    if (settings->render.table.by == FG_BY_FILE)
        settings->read.naming.positions = FG_POSITIONS_LINES;
    return convert(&fg_top_command, settings);
}

const struct fg_command fg_collapse_command = {
    .name = "collapse",
    .operands = "[FILE...]",
    .summary = "write folded stacks",
    .examples = "fgraph collapse perf.data > out.folded\tno perf script is needed\n"
                "perf script | fgraph collapse --all\tas stackcollapse-perf.pl does\n"
                "fgraph collapse --focus malloc cpu.svg\tan SVG holds its whole profile\n"
                "fgraph collapse hosts/* -o all.pb.gz\tmerge any formats into one pprof file\n",
    .formats = "folded svg png pprof speedscope",
    .output_stem = "profile",
    .bit = FG_COLLAPSE,
    .run = run_collapse,
};

const struct fg_command fg_render_command = {
    .name = "render",
    .operands = "[FILE...]",
    .summary = "draw a flame graph, an icicle graph or a flame chart",
    .examples = "fgraph render perf.data -o cpu.svg\topen it in a browser\n"
                "fgraph render --icicle --reverse out.folded > hot.svg\tthe hottest leaves, and "
                "their callers\n"
                "fgraph render --time 2,2.5 perf.data > stall.svg\thalf a second of it\n",
    .formats = "svg png folded pprof speedscope",
    .output_stem = "flame",
    .bit = FG_RENDER,
    .run = run_render,
};

const struct fg_command fg_heatmap_command = {
    .name = "heatmap",
    .operands = "[FILE...]",
    .summary = "draw samples or waits over time",
    .examples =
        "fgraph heatmap perf.data > heat.svg\twhen was it busy?\n"
        "fgraph heatmap offcpu.data > waits.svg\thow long were the waits?\n"
        "fgraph heatmap --format text offcpu.data\tin characters, with its outliers\n"
        "fgraph heatmap --time 10:16,10:20 cpu-*.data > spike.svg\tone host's files, by the clock\n"
        "fgraph heatmap --unitstime us trace.txt > io.svg\ttwo columns: time and latency\n"
        "fgraph heatmap --map @us hist.txt > io.svg\tbpftrace's hist(), printed at intervals\n",
    .formats = "svg png text json",
    .output_stem = "heatmap",
    .bit = FG_HEATMAP,
    .run = run_heatmap,
};

const struct fg_command fg_top_command = {
    .name = "top",
    .operands = "[FILE...]",
    .summary = "list the hottest functions",
    .examples = "fgraph top perf.data\tby their own weight\n"
                "fgraph top --sort total --limit 40 cpu.svg\twith what they call\n"
                "fgraph top --callers malloc perf.data\twho calls it?\n"
                "fgraph top --tree perf.data\tthe heaviest call paths\n",
    .formats = "text markdown json",
    .output_stem = "top",
    .bit = FG_TOP,
    .run = run_top,
};
