/* top_options.c: the options of top alone. */
#include "cli/reports.h"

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
    return fg_fail(error, FG_NOT_LIVE "-%c%s%s", option->letter, value ? " " : "",
                   value ? value : "");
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
