/* report_options.c: the options of top alone, and the options that a text report refuses. */
#include "cli/reports.h"

#include <unistd.h>

#define NOT_LIVE "top reads a saved profile; to watch what runs now, use fgraph live "

static bool parse_breakdown(const struct fg_option *option, const char *value, void *field,
                            struct fg_error *error)
{
    int index;
    if (!fg_parse_choice(option, value, &index, error))
        return false;
    *(enum fg_breakdown_key *)field = (enum fg_breakdown_key)(FG_BY_MODULE + index);
    return true;
}

/* People type these as they would for perf top. */
static bool refuse_target(const struct fg_option *option, const char *value, void *field,
                          struct fg_error *error)
{
    (void)field;
    return fg_fail(error, NOT_LIVE "-%c%s%s", option->letter, value ? " " : "", value ? value : "");
}

// clang-format off
const struct fg_option fg_top_options[] = {
    {"callers", 0, "NAME", fg_parse_string, FG_FIELD(render.table.callers), "list what calls the function NAME",
     .common = FG_TOP},
    {"callees", 0, "NAME", fg_parse_string, FG_FIELD(render.table.callees), "list what the function NAME calls",
     .common = FG_TOP},
    {"tree", 0, NULL, fg_parse_flag, FG_FIELD(render.table.tree), "show the call tree, or that of the callers or callees, pruned to --limit frames (default: 40)",
     .common = FG_TOP},
    {"by", 0, "module|thread|file", parse_breakdown, FG_FIELD(render.table.by), "sum by module, thread or source file instead of by function",
     .common = FG_TOP},
    {NULL, 'p', "PID", refuse_target, FG_FIELD(ignored), "see fgraph live",
     .unused = FG_TOP},
    {NULL, 'a', NULL, refuse_target, FG_FIELD(ignored), "see fgraph live",
     .unused = FG_TOP},
    {0},
};
// clang-format on

/* --pid takes no value, so the number in "--pid 1234" arrives as the name of a file. */
static bool check_operands(const struct fg_settings *settings, struct fg_error *error)
{
    bool has_pid = fg_option_is_given(settings, "pid");
    for (size_t i = 0; has_pid && i < settings->operands.count; i++) {
        const char *word = settings->operands.items[i];
        if (fg_is_digit(*word) && !word[strspn(word, "0123456789,")] && access(word, F_OK) != 0)
            return fg_fail(error, NOT_LIVE "-p %s", word);
    }
    return true;
}

bool fg_check_top_options(const struct fg_settings *settings, struct fg_error *error)
{
    const struct fg_table_options *table = &settings->render.table;
    const char *paths = table->callers   ? "--callers"
                        : table->callees ? "--callees"
                        : table->tree    ? "--tree"
                                         : NULL;
    enum fg_group group = settings->read.group_by;
    if (paths && table->by)
        return fg_fail(error, "--by and %s exclude each other; --focus narrows either", paths);
    if (paths && fg_option_is_given(settings, "sort") && settings->render.sort_by == FG_SELF)
        return fg_fail(error, "%s ranks by total weight; leave out --sort self", paths);
    if (table->by == FG_BY_THREAD && (group == FG_GROUP_CPU || group == FG_GROUP_NONE))
        return fg_fail(error, "--by thread needs --group-by comm, pid or tid");
    if (table->by == FG_BY_FILE && settings->read.naming.source_lines)
        return fg_fail(error, "--by file and --srcline exclude each other");
    return check_operands(settings, error);
}

static bool is_for_pictures(const struct fg_option *option)
{
    static const char *const of_heat_maps[] = {"boxsize", "grid", "accstats"};
    for (size_t i = 0; option->name && i < FG_COUNT(of_heat_maps); i++) {
        if (!strcmp(option->name, of_heat_maps[i]))
            return true;
    }
    return fg_option_group_of(option)->is_for_pictures;
}

bool fg_check_heat_options(const struct fg_settings *settings, const struct fg_writer *writer,
                           struct fg_error *error)
{
    for (size_t i = 0; writer != &fg_svg_writer && i < settings->given.count; i++) {
        const struct fg_option *option = settings->given.items[i].option;
        bool labels_text = option->offset == FG_FIELD(render.axis) && writer == &fg_text_writer;
        if (is_for_pictures(option) && !labels_text)
            return fg_fail(error, "--%s does not apply to %s; write an SVG", option->name,
                           writer->name);
    }
    return true;
}
