/* report_inputs.c: says why a profile cannot give the table that was asked for. */
#include "cli/reports.h"
#include "profile/view.h"
#include "record/probes/near_names.h"
#include "render/summary/breakdown.h"
#include "render/summary/lookup.h"

static bool refuse_name(const struct fg_functions *functions, const char *name,
                        struct fg_error *error)
{
    struct fg_near_names near = {.wanted = fg_text_of(name)};
    for (size_t i = 0; i < functions->count; i++) {
        if (functions->items[i].total[FG_WEIGHTS])
            fg_near_names_consider(&near, functions->items[i].name);
    }
    struct fg_buffer advice = {0};
    fg_near_names_suggest(&near, &advice);
    fg_error_set(error, "the profile has no function '%s'%s", name,
                 advice.count ? fg_buffer_string(&advice)
                              : "; give a whole name, as fgraph top --sort total lists them");
    fg_buffer_free(&advice);
    fg_near_names_free(&near);
    return false;
}

bool fg_check_function(const struct fg_profile *profile, const char *name, struct fg_error *error)
{
    struct fg_tree tree;
    struct fg_functions functions;
    struct fg_matches matches;
    fg_tree_build(&tree, profile);
    fg_functions_build(&functions, profile, &tree);
    fg_lookup_functions(&matches, &functions, name);
    bool found = matches.count || refuse_name(&functions, name, error);
    free(matches.items);
    fg_functions_free(&functions);
    fg_tree_free(&tree);
    return found;
}

static bool has_named_parts(const struct fg_profile *profile, enum fg_breakdown_key by)
{
    struct fg_breakdown breakdown;
    fg_breakdown_build(&breakdown, profile, by, FG_SELF);
    bool has_any = false;
    for (size_t i = 0; i < breakdown.count; i++)
        has_any |= breakdown.items[i].name.length;
    free(breakdown.items);
    return has_any;
}

static bool check_breakdown(const struct fg_profile *profile, enum fg_breakdown_key by,
                            struct fg_error *error)
{
    if (has_named_parts(profile, by))
        return true;
    if (by == FG_BY_FILE && profile->builds.ids.entries.count)
        return fg_fail(error, "no function's source file is known; build the code with -g, install "
                              "its debug symbols, or try --debuginfod or --symfs");
    return fg_fail(error,
                   "the input does not say which %s; give it a recording from fgraph record "
                   "-o FILE.data",
                   by == FG_BY_FILE     ? "source file a function is in"
                   : by == FG_BY_MODULE ? "module a function is in"
                                        : "frames are threads");
}

bool fg_check_table(const struct fg_settings *settings, struct fg_profile *profile,
                    struct fg_error *error)
{
    const struct fg_table_options *table = &settings->render.table;
    if (!table->callers && !table->callees && !table->tree && !table->by)
        return true;
    if (profile->is_comparison)
        return fg_fail(error,
                       "the input is a comparison, and --callers, --callees, --tree and --by "
                       "show one profile; give them one side's input");
    fg_profile_apply_view(profile, settings->filter.view);
    return (!table->callers || fg_check_function(profile, table->callers, error)) &&
           (!table->callees || fg_check_function(profile, table->callees, error)) &&
           (!table->by || check_breakdown(profile, table->by, error));
}
