/* options.c: the options of the commands that read and draw. */
#include "base/number.h"
#include "cli/option.h"
#include "cli/reports.h"
#include "collapse/collapse.h"
#include "render/picture/palette.h"

/* One end of --time, which may be empty. */
static bool parse_end(const struct fg_option *option, const char *value, uint64_t *time,
                      struct fg_clock_time *clock, struct fg_error *error)
{
    if (!strchr(value, ':'))
        return !*value || fg_parse_duration(option, value, time, error);
    return fg_clock_time_parse(value, clock) ||
           fg_fail(error,
                   "'%s' is not a time of day such as 10:16, 10:16:05.25 or 2026-03-14T10:16:05",
                   value);
}

static bool parse_window(const struct fg_option *option, const char *value, void *field,
                         struct fg_error *error)
{
    struct fg_window *window = field;
    *window = (struct fg_window){.to = UINT64_MAX, .given = true};
    const char *comma = strchr(value, ',');
    if (!comma)
        return fg_fail(
            error, "'%s' is not FROM,TO in seconds or times of day, such as 1.5,3 or 10:16,10:17",
            value);
    char *from = fg_text_copy(fg_text_between(value, comma));
    bool valid = parse_end(option, from, &window->from, &window->clock_from, error) &&
                 parse_end(option, comma + 1, &window->to, &window->clock_to, error);
    free(from);
    return valid && (fg_window_is_forward(*window) ||
                     fg_fail(error, "'%s' ends before it starts%s", value,
                             fg_window_has_clock(*window)
                                 ? "; over 12 hours across midnight needs both dates"
                                 : ""));
}

/* stackcollapse-perf.pl lets --tid win, in either order. */
static bool parse_ids(const struct fg_option *option, const char *value, void *field,
                      struct fg_error *error)
{
    (void)value, (void)error;
    enum fg_group *group = field;
    *group = option->name[0] == 't' || *group == FG_GROUP_TID ? FG_GROUP_TID : FG_GROUP_PID;
    return true;
}

static bool parse_all_marks(const struct fg_option *option, const char *value, void *field,
                            struct fg_error *error)
{
    (void)option, (void)value, (void)error;
    struct fg_filter *filter = field;
    filter->mark_kernel = filter->mark_jit = true;
    return true;
}

static bool parse_measure(const struct fg_option *option, const char *value, void *field,
                          struct fg_error *error)
{
    (void)value;
    enum fg_measure *measure = field,
                    wanted = option->name[0] == 'w' ? FG_MEASURE_WALL : FG_MEASURE_WAITS;
    if (*measure && *measure != wanted)
        return fg_fail(error, "--off-cpu and --wall exclude each other");
    *measure = wanted;
    return true;
}

static bool parse_min_wait(const struct fg_option *option, const char *value, void *field,
                           struct fg_error *error)
{
    struct fg_read_options *read = field;
    read->has_min_wait = true;
    return fg_parse_duration(option, value, &read->min_wait, error);
}

/* The field gets the shortest duration that is above the value. */
static bool parse_call_duration(const struct fg_option *option, const char *value, void *field,
                                struct fg_error *error)
{
    bool parsed = fg_parse_duration(option, value, field, error);
    ++*(uint64_t *)field;
    return parsed;
}

static bool parse_wait_state(const struct fg_option *option, const char *value, void *field,
                             struct fg_error *error)
{
    struct fg_read_options *read = field;
    read->has_wait_state = true;
    return fg_parse_choice(option, value, &read->wait_state, error);
}

static bool parse_min_width(const struct fg_option *option, const char *value, void *field,
                            struct fg_error *error)
{
    (void)option;
    struct fg_min_width *width = field;
    const char *rest;
    width->given = fg_read_number(value, &width->value, &rest);
    width->is_percent = !strcmp(rest, "%");
    return (width->given && (!*rest || width->is_percent)) ||
           fg_fail(error, "'%s' is neither pixels, as 0.5, nor a share, as 0.1%%", value);
}

static bool parse_width(const struct fg_option *option, const char *value, void *field,
                        struct fg_error *error)
{
    enum { MIN_WIDTH = 100 };
    return fg_parse_count(option, value, field, error) &&
           (*(unsigned *)field >= MIN_WIDTH ||
            fg_fail(error, "a picture is at least %d pixels wide", MIN_WIDTH));
}

static bool parse_background(const struct fg_option *option, const char *value, void *field,
                             struct fg_error *error)
{
    fg_color colors[2];
    if (!fg_background_parse(value, colors))
        return fg_fail(error, "'%s' is not yellow, blue, green, grey or #rrggbb", value);
    return fg_parse_string(option, value, field, error);
}

static bool parse_scale(const struct fg_option *option, const char *value, void *field,
                        struct fg_error *error)
{
    struct fg_settings *settings = field;
    struct fg_change_options *change = &settings->change;
    settings->scale_given = true;
    change->scaling = value ? FG_SCALE_GIVEN : FG_SCALE_TOTAL;
    if (value && fg_is_digit(value[value[0] == '-' || value[0] == '.']))
        return fg_parse_positive(option, value, &change->scale, error);
    return !value || fg_parse_choice(option, value, &change->scaling, error) ||
           fg_fail(error, "'%s' is not auto, total, none or a factor such as 1.5", value);
}

static bool parse_alpha(const struct fg_option *option, const char *value, void *field,
                        struct fg_error *error)
{
    return (fg_parse_positive(option, value, field, error) && *(double *)field < 1) ||
           fg_fail(error, "'%s' is not a chance between 0 and 1, such as 0.05", value);
}

static bool parse_period(const struct fg_option *option, const char *value, void *field,
                         struct fg_error *error)
{
    struct fg_change_options *change = field;
    change->untested = !strcmp(value, "none");
    return change->untested || fg_parse_positive(option, value, &change->period, error);
}

static bool parse_percent(const struct fg_option *option, const char *value, void *field,
                          struct fg_error *error)
{
    (void)option;
    const char *rest;
    return (fg_read_number(value, field, &rest) && (!*rest || !strcmp(rest, "%"))) ||
           fg_fail(error, "'%s' is not a percentage such as 2 or 0.5%%", value);
}

static bool parse_versus(const struct fg_option *option, const char *value, void *field,
                         struct fg_error *error)
{
    (void)option, (void)value;
    struct fg_settings *settings = field;
    if (settings->first_after)
        return fg_fail(error, "it is given twice");
    settings->first_after = settings->operands.count + 1;
    return true;
}

static bool parse_time_unit(const struct fg_option *option, const char *value, void *field,
                            struct fg_error *error)
{
    (void)option;
    *(double *)field = fg_time_unit(fg_text_of(value));
    return *(double *)field > 0 || fg_fail(error, "'%s' is not s, ms, us or ns", value);
}

enum {
    READING =
        FG_COLLAPSE | FG_RENDER | FG_DIFF | FG_HEATMAP | FG_TOP | FG_ANNOTATE | FG_VIEW_COMMAND,
    RECORDING = FG_RECORD | FG_LIVE,
    SCREENS = FG_VIEW_COMMAND | FG_LIVE,
    COMPARING = FG_DIFF | FG_COMPARE_COMMAND,
    DRAWING = FG_RECORD | FG_RENDER | COMPARING | FG_HEATMAP,
    EMBEDDING = FG_RECORD | FG_RENDER | FG_HEATMAP,
    ALL = READING | RECORDING | FG_COMPARE_COMMAND,
};

// clang-format off
static const struct fg_option output[] = {
    {"output", 'o', "FILE", fg_parse_string, FG_FIELD(output), "write to FILE instead of standard output",
     .common = ALL & ~FG_LIVE},
    {"format", 0, "FORMAT", fg_parse_string, FG_FIELD(format), "the output format (default: by the extension of -o FILE)",
     .common = FG_RECORD | FG_COLLAPSE | COMPARING | FG_HEATMAP | FG_TOP | FG_ANNOTATE},
    {0},
};

static const struct fg_option general[] = {
    {"quiet", 'q', NULL, fg_parse_flag, FG_FIELD(quiet), "print nothing but errors on standard error"},
    {"jobs", 'j', "N", fg_parse_count, FG_FIELD(read.jobs), "use N threads (default: one for each CPU, up to 16)"},
    {"help", 'h', NULL, fg_parse_flag, FG_FIELD(help), "show this help"},
    {0},
};

static const struct fg_option input[] = {
    {"input", 'i', "FILE", fg_parse_strings, FG_FIELD(operands), "read FILE; the same as giving it as an argument"},
    {"input-format", 0, "FORMAT", fg_parse_string, FG_FIELD(read.format), "read the input as FORMAT instead of detecting it", fg_input_format_name},
    {"pid", 0, NULL, parse_ids, FG_FIELD(read.group_by), "the same as --group-by pid"},
    {"tid", 0, NULL, parse_ids, FG_FIELD(read.group_by), "the same as --group-by tid"},
    {"event", 'e', "NAME", fg_parse_string, FG_FIELD(read.event), "keep this event (default: the first)",
     .common = FG_COLLAPSE | FG_RENDER | FG_DIFF},
    {"event-filter", 0, "NAME", fg_parse_string, FG_FIELD(read.event)},
    {"map", 0, "NAME", fg_parse_string, FG_FIELD(read.map), "keep this map of bpftrace's output (default: the first)",
     .common = FG_HEATMAP},
    {"symfs", 0, "DIR", fg_parse_string, FG_FIELD(read.naming.symfs), "look for the recorded machine's files under DIR"},
    {"kallsyms", 0, "FILE", fg_parse_string, FG_FIELD(read.naming.kallsyms), "symbolize kernel frames with this copy of /proc/kallsyms"},
    {"inline", 0, NULL, fg_parse_flag, FG_FIELD(read.naming.expand_inlines), "look up the inlined calls that perf script text lacks"},
    {"context", 0, NULL, fg_parse_flag, FG_FIELD(read.naming.inline_context), "with --inline, add the source lines of the inlined calls"},
    {0},
};

static const struct fg_option merging[] = {
    {"files-from", 0, "FILE", fg_parse_string, FG_FIELD(files_from), "also read the files listed in FILE, one per line"},
    {"keep-going", 0, NULL, fg_parse_flag, FG_FIELD(keep_going), "skip files that cannot be read, with a warning"},
    {0},
};

static const struct fg_option choosing[] = {
    {"samples", 0, NULL, fg_parse_flag, FG_FIELD(read.count_samples), "count each sample as 1 instead of weighting it by its period",
     .common = FG_COLLAPSE},
    {"weight", 0, "FIELD", fg_parse_string, FG_FIELD(read.weight_field), "weight each sample of a tracepoint by this field"},
    {"group-by", 0, "comm|pid|tid|cpu|none|file", fg_parse_choice, FG_FIELD(read.group_by), "what the root frame of each stack is (default: comm)",
     .common = FG_COLLAPSE | FG_RENDER, .unlisted_choice = {"file", RECORDING | COMPARING | FG_TOP}},
    {"comm", 0, "REGEX", fg_parse_pattern, FG_FIELD(read.comm), "keep the threads whose name matches",
     .common = FG_COLLAPSE | FG_TOP},
    {"time", 0, "FROM,TO", parse_window, FG_FIELD(read.window), "keep this time range, in seconds from the start or as HH:MM:SS; either end is optional",
     .common = FG_ANNOTATE | FG_COLLAPSE | FG_RENDER | FG_HEATMAP | FG_TOP | FG_VIEW_COMMAND, .unused = FG_LIVE},
    {"focus", 0, "REGEX", fg_parse_pattern, FG_FIELD(filter.focus), "keep the stacks that have a matching frame",
     .common = ALL},
    {"ignore", 0, "REGEX", fg_parse_pattern, FG_FIELD(filter.ignore), "drop the stacks that have a matching frame",
     .common = FG_COLLAPSE | FG_RENDER | FG_DIFF | FG_TOP},
    {"hide", 0, "REGEX", fg_parse_pattern, FG_FIELD(filter.hide), "remove matching frames from their stacks",
     .common = FG_COLLAPSE | FG_RENDER | FG_TOP},
    {"show", 0, "REGEX", fg_parse_pattern, FG_FIELD(filter.show), "remove the functions whose name and module do not match"},
    {"native", 0, NULL, fg_parse_flag, FG_FIELD(render.native), "show interpreters' own frames, and V8's names as they are",
     .common = SCREENS | FG_RECORD | FG_RENDER | FG_TOP},
    {"skip-after", 0, "NAME", fg_parse_strings, FG_FIELD(skip_after), "remove the callers of this function"},
    {"fold-recursion", 0, NULL, fg_parse_flag, FG_FIELD(filter.fold_recursion), "merge direct recursion into one frame",
     .unused = FG_TOP},
    {"off-cpu", 0, NULL, parse_measure, FG_FIELD(read.measure), "weight stacks by the time that their threads waited",
     .common = RECORDING | FG_VIEW_COMMAND | FG_COLLAPSE | FG_RENDER},
    {"wall", 0, NULL, parse_measure, FG_FIELD(read.measure), "show on-CPU and off-CPU time together",
     .common = RECORDING | FG_COMPARE_COMMAND},
    {"min-wait", 0, "TIME", parse_min_wait, FG_FIELD(read), "drop waits shorter than TIME, such as 0.5 or 10ms"},
    {"state", 0, "any|blocked|preempted", parse_wait_state, FG_FIELD(read), "keep the waits of this kind"},
    {"slower-than", 0, "TIME", parse_call_duration, FG_FIELD(filter.min_duration), "keep the timed calls that took longer than TIME, such as 15ms"},
    {"faster-than", 0, "TIME", parse_call_duration, FG_FIELD(filter.duration_limit), "keep the timed calls that took TIME or less"},
    {0},
};

static const struct fg_option naming[] = {
    {"no-inline", 0, NULL, fg_parse_flag, FG_FIELD(read.naming.no_inline), "leave out inlined calls",
     .common = FG_COLLAPSE},
    {"no-demangle", 0, NULL, fg_parse_flag, FG_FIELD(read.naming.no_demangle), "do not demangle C++, Rust, D and OCaml symbols"},
    {"signatures", 0, NULL, fg_parse_flag, FG_FIELD(read.naming.signatures), "keep argument lists, so that overloads stay apart"},
    {"srcline", 0, NULL, fg_parse_flag, FG_FIELD(read.naming.source_lines), "add the file and line to each name"},
    {"addrs", 0, NULL, fg_parse_flag, FG_FIELD(read.naming.addresses), "distinguish frames without a symbol by their address"},
    {"kernel", 0, NULL, fg_parse_flag, FG_FIELD(filter.mark_kernel), "mark kernel frames with _[k] in folded text",
     .unused = FG_TOP},
    {"jit", 0, NULL, fg_parse_flag, FG_FIELD(filter.mark_jit), "mark JIT frames with _[j]",
     .unused = FG_TOP},
    {"all", 0, NULL, parse_all_marks, FG_FIELD(filter), "the same as --kernel --jit",
     .unused = FG_TOP},
    {"debuginfod", 0, NULL, fg_parse_flag, FG_FIELD(read.naming.debuginfod), "fetch debug information from $DEBUGINFOD_URLS"},
    {0},
};

static const struct fg_option graph[] = {
    {"axis", 0, "auto|seconds|clock", fg_parse_choice, FG_FIELD(render.axis), "label times in seconds from the start, or with the time of day",
     .unused = COMPARING},
    {"inverted", 0, NULL, fg_parse_flag, FG_FIELD(render.icicle), "draw an icicle graph, with the root at the top",
     .common = FG_RENDER | SCREENS},
    {"icicle", 0, NULL, fg_parse_flag, FG_FIELD(render.icicle)},
    {"reverse", 0, NULL, fg_parse_flag, FG_FIELD(render.reverse), "merge stacks from the leaf",
     .common = FG_RENDER | SCREENS},
    {"colors", 0, "PALETTE", fg_parse_string, FG_FIELD(render.palette), "the frames' colours", fg_palette_name,
     .unused = COMPARING},
    {"color", 0, "PALETTE", fg_parse_string, FG_FIELD(render.palette), NULL, fg_palette_name},
    {"negate", 0, NULL, fg_parse_flag, FG_FIELD(render.negate), "swap red and blue in a comparison"},
    {0},
};

static const struct fg_option picture[] = {
    {"title", 0, "TEXT", fg_parse_string, FG_FIELD(render.title), "the title",
     .common = FG_RECORD | FG_RENDER | FG_DIFF | FG_HEATMAP},
    {"subtitle", 0, "TEXT", fg_parse_string, FG_FIELD(render.subtitle), "a second line under the title"},
    {"notes", 0, "TEXT", fg_parse_string, FG_FIELD(render.notes), "a description to store in the SVG"},
    {"flamechart", 0, NULL, fg_parse_flag, FG_FIELD(render.chart), "keep the samples in time order, from left to right",
     .common = FG_RENDER, .unused = COMPARING},
    {"bgcolors", 0, "COLOR", parse_background, FG_FIELD(render.background), "the background: yellow, blue, green, grey or #rrggbb"},
    {"hash", 0, NULL, fg_parse_flag, FG_FIELD(ignored), "colour by name, which is the default",
     .unused = COMPARING},
    {"random", 0, NULL, fg_parse_flag, FG_FIELD(render.random_colors), "colour at random",
     .unused = COMPARING},
    {"cp", 0, NULL, fg_parse_flag, FG_FIELD(keeps_palette), "take colours from ./palette.map, and add new ones to it",
     .unused = COMPARING},
    {"nametype", 0, "TEXT", fg_parse_string, FG_FIELD(render.name_type), "the label before a frame's name in the tooltip, such as Function:"},
    {"nameattr", 0, "FILE", fg_parse_string, FG_FIELD(name_attributes), "give functions a title, href, target, id or class"},
    {"total", 0, "N", fg_parse_positive, FG_FIELD(render.total), "the weight that spans the full width"},
    {"width", 0, "PIXELS", parse_width, FG_FIELD(render.width), "the width of the static picture (default: 1200)"},
    {"height", 0, "PIXELS", fg_parse_count, FG_FIELD(render.frame_height), "the height of a frame (default: 16)"},
    {"minwidth", 0, "PIXELS", parse_min_width, FG_FIELD(render.min_width), "omit narrower frames from the static picture; or a share, such as 0.1%",
     .unused = FG_HEATMAP},
    {"fonttype", 0, "FONT", fg_parse_string, FG_FIELD(render.font_family), "the font family"},
    {"fontsize", 0, "PIXELS", fg_parse_positive, FG_FIELD(render.font_size), "the font size (default: 12)"},
    {"fontwidth", 0, "RATIO", fg_parse_positive, FG_FIELD(render.font_width), "the average character width over the font size (default: 0.59)"},
    {"encoding", 0, "NAME", fg_parse_string, FG_FIELD(encoding), "ignored; the SVG is always UTF-8"},
    {"no-javascript", 0, NULL, fg_parse_flag, FG_FIELD(render.no_javascript), "write only the static picture"},
    {0},
};

static const struct fg_option embedding[] = {
    {"source", 0, NULL, fg_parse_flag, FG_FIELD(render.embeds_source), "put the text of the sampled lines and instructions into the SVG"},
    {0},
};

static const struct fg_option sources[] = {
    {"source-path", 0, "PATH", fg_parse_strings, FG_FIELD(source_paths), "look for source files under this directory, or replace a prefix, as in OLD=NEW",
     .common = FG_ANNOTATE},
    {0},
};

static const struct fg_option annotating[] = {
    {"percent-limit", 0, "PERCENT", parse_percent, FG_FIELD(render.table.percent_limit), "leave out the lines below this share of the function (default: 0.5)",
     .common = FG_ANNOTATE},
    {0},
};

static const struct fg_option units[] = {
    {"countname", 0, "TEXT", fg_parse_string, FG_FIELD(render.count_name), "the name of the unit, such as bytes"},
    {"factor", 0, "N", fg_parse_positive, FG_FIELD(render.factor), "multiply the displayed weights by N"},
    {0},
};

static const struct fg_option table[] = {
    {"limit", 0, "N", fg_parse_count, FG_FIELD(render.limit), "list N functions (default: 20, and all in JSON)",
     .common = FG_DIFF | FG_TOP},
    {"sort", 0, "self|total", fg_parse_choice, FG_FIELD(render.sort_by), "rank by this weight (default: self)",
     .common = FG_TOP},
    {0},
};

static const struct fg_option sides[] = {
    {"vs", 0, NULL, parse_versus, FG_ALL_SETTINGS, "separates the baseline files from the new ones",
     .common = FG_DIFF | FG_ANNOTATE | FG_VIEW_COMMAND},
    {"scale", 0, "auto|total|none", parse_scale, FG_ALL_SETTINGS, "how to correct for runs of different length; or a factor (default: auto)",
     .common = FG_DIFF},
    {"normalize", 'n', NULL, parse_scale, FG_ALL_SETTINGS, "the same as --scale total"},
    {"period", 0, "N", parse_period, FG_FIELD(change), "the weight of one sample in folded text, or none",
     .common = FG_DIFF},
    {0},
};

static const struct fg_option comparison[] = {
    {"strip-hex", 's', NULL, fg_parse_flag, FG_FIELD(strip_addresses), "write addresses as 0x... in folded output too"},
    {"alpha", 0, "CHANCE", parse_alpha, FG_FIELD(change.alpha), "the chance of a false alarm to allow (default: 0.05)",
     .common = COMPARING},
    {"fail-above", 0, "PERCENT", parse_percent, FG_FIELD(fail_above), "exit with 3 if the whole or a function regressed by more than this share",
     .common = COMPARING},
    {"gate", 0, "total|self", fg_parse_choice, FG_FIELD(gate), "with self, --fail-above checks only each function's self weight"},
    {0},
};

static const struct fg_option heat[] = {
    {"kind", 0, "auto|latency|subsecond", fg_parse_choice, FG_FIELD(render.heat.kind), "what the vertical axis shows (default: by the input)",
     .common = FG_HEATMAP},
    {"linear", 0, NULL, fg_parse_flag, FG_FIELD(render.heat.linear), "use a linear latency axis instead of a logarithmic one",
     .common = FG_HEATMAP},
    {"unitstime", 0, "s|ms|us|ns", parse_time_unit, FG_FIELD(read.time_unit), "the unit of the time column (default: from its heading, or s)",
     .common = FG_HEATMAP},
    {"unitslabel", 0, "TEXT", fg_parse_string, FG_FIELD(render.heat.value_unit), "the unit of the value column and of --minlat, --maxlat and --steplat (for waits: us)",
     .common = FG_HEATMAP},
    {"minlat", 0, "N", fg_parse_amount, FG_FIELD(render.heat.min), "drop values below N",
     .common = FG_HEATMAP},
    {"maxlat", 0, "N", fg_parse_positive, FG_FIELD(render.heat.max), "drop values above N",
     .common = FG_HEATMAP},
    {"steplat", 0, "N", fg_parse_positive, FG_FIELD(render.heat.row_step), "the height of a row; implies --linear"},
    {"rows", 0, "N", fg_parse_count, FG_FIELD(render.heat.rows), "the number of rows"},
    {"stepsec", 0, "SECONDS", fg_parse_positive, FG_FIELD(render.heat.column_seconds), "the width of a column",
     .common = FG_HEATMAP},
    {"maxcol", 0, "N", fg_parse_count, FG_FIELD(render.heat.max_columns), "draw only the first N columns"},
    {"boxsize", 0, "PIXELS", fg_parse_count, FG_FIELD(render.heat.box_size), "the size of a cell in the static picture"},
    {"grid", 0, NULL, fg_parse_flag, FG_FIELD(render.heat.grid), "draw grid lines in the static picture"},
    {"accstats", 0, NULL, fg_parse_flag, FG_FIELD(render.heat.cumulative), "add the cumulative share of its column to each cell's tooltip"},
    {0},
};
// clang-format on

static const struct fg_option_group groups[] = {
    {"Watching", FG_LIVE, fg_live_options},
    {"Recording", RECORDING, fg_record_options},
    {"Saving", FG_RECORD, fg_saving_options},
    {"Recording for a long time", FG_RECORD, fg_continuous_options},
    {"Running", FG_COMPARE_COMMAND, fg_compare_options},
    {"Sampling", RECORDING | FG_COMPARE_COMMAND, fg_sampling_options},
    {"The two sides", FG_DIFF | FG_ANNOTATE | FG_VIEW_COMMAND, sides},
    {"Comparing", COMPARING, comparison},
    {"Heat maps", FG_HEATMAP, heat},
    {"Tables", RECORDING | COMPARING | FG_TOP, table, .is_presentation = true},
    {"Other tables", FG_TOP, fg_top_options},
    {"Output", ALL & ~FG_VIEW_COMMAND, output},
    {"Input", READING, input},
    {"Many files", READING & ~FG_DIFF, merging},
    {"Choosing stacks", ALL, choosing, .is_presentation = true},
    {"Naming frames", ALL, naming, .is_presentation = true},
    {"Units", DRAWING | FG_TOP | FG_ANNOTATE | SCREENS, units, .is_presentation = true},
    {"The graph", DRAWING | SCREENS, graph, .is_presentation = true, .is_for_pictures = true},
    {"The picture", DRAWING, picture, .is_presentation = true, .is_for_pictures = true},
    {"Source in an SVG", EMBEDDING, embedding, .is_presentation = true, .is_for_pictures = true},
    {"Source files", EMBEDDING | FG_ANNOTATE, sources, .is_presentation = true,
     .is_for_pictures = true},
    {"Lines", FG_ANNOTATE, annotating},
    {"General", ALL, general},
};

const struct fg_option_group *fg_option_group_at(size_t index)
{
    return index < FG_COUNT(groups) ? &groups[index] : NULL;
}

const struct fg_option_group *fg_option_group_of(const struct fg_option *wanted)
{
    const struct fg_option_group *group;
    for (size_t i = 0; (group = fg_option_group_at(i)); i++) {
        for (const struct fg_option *option = group->options; fg_option_exists(option); option++) {
            if (option == wanted)
                return group;
        }
    }
    abort();
}

static bool is_among(const char *name, const char *const *names)
{
    for (; names && *names; names++) {
        if (!strcmp(name, *names))
            return true;
    }
    return false;
}

bool fg_option_is_given(const struct fg_settings *settings, const char *name)
{
    for (size_t i = 0; i < settings->given.count; i++) {
        const char *given = settings->given.items[i].option->name;
        if (given && !strcmp(given, name))
            return true;
    }
    return false;
}

void fg_list_given_options(const struct fg_settings *settings, const char *const *except,
                           struct fg_buffer *list)
{
    const char *separator = "";
    for (size_t i = 0; i < settings->given.count; i++) {
        const struct fg_option *option = settings->given.items[i].option;
        if (fg_option_group_of(option)->is_presentation && !is_among(option->name, except)) {
            fg_buffer_printf(list, "%s--%s", separator, option->name);
            separator = ", ";
        }
    }
}

void fg_list_unused_options(const struct fg_command *command, const struct fg_settings *settings,
                            struct fg_buffer *list)
{
    size_t start = list->count;
    for (size_t i = 0; i < settings->given.count; i++) {
        struct fg_given_option given = settings->given.items[i];
        const struct fg_option *primary = fg_option_primary(given.option);
        const char *separator = list->count > start ? ", " : "";
        if (primary->unused & command->bit)
            fg_buffer_printf(list, "%s--%s", separator, given.option->name);
        else if (primary->unlisted_choice.commands & command->bit &&
                 !strcmp(given.value, primary->unlisted_choice.name))
            fg_buffer_printf(list, "%s--%s %s", separator, given.option->name, given.value);
    }
}
