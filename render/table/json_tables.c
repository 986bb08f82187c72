#include "render/table/json_tables.h"

#include "profile/butterfly.h"
#include "render/summary/breakdown.h"
#include "render/summary/lookup.h"
#include "render/summary/outline.h"

static size_t limit_of(const struct fg_subject *subject)
{
    return subject->options->limit ? subject->options->limit : SIZE_MAX;
}

static void write_frame(struct fg_json *json, const struct fg_frames *frames, fg_frame_id id)
{
    static const char *const kinds[FG_KIND_COUNT] = {
        [FG_KIND_NATIVE] = "native",   [FG_KIND_KERNEL] = "kernel", [FG_KIND_JIT] = "jit",
        [FG_KIND_INLINED] = "inlined", [FG_KIND_THREAD] = "thread", [FG_KIND_WAKER] = "waker",
        [FG_KIND_STATE] = "state",
    };
    if (id == FG_ROOT_FRAME) {
        fg_json_string(json, "name", FG_TEXT("all"));
        fg_json_string(json, "kind", FG_TEXT("root"));
        return;
    }
    struct fg_frame frame = fg_frames_get(frames, id);
    fg_json_string(json, "name", fg_frames_name(frames, id));
    if (frame.module != FG_NO_NAME)
        fg_json_string(json, "module", fg_frames_module(frames, id));
    fg_json_string(json, "kind", fg_text_of(kinds[frame.kind]));
    if (frame.flags & FG_FRAME_WAITING)
        fg_json_boolean(json, "waiting", true);
}

/* A list with depths, since JSON parsers limit nesting to less than a deep stack has. */
static void write_tree(struct fg_json *json, const struct fg_subject *subject,
                       const struct fg_profile *profile, fg_stack_id top)
{
    struct fg_outline outline;
    fg_outline_build(&outline, profile, top, (struct fg_pruning){.max_frames = limit_of(subject)});
    fg_json_open_array(json, "tree");
    for (size_t i = 0; i < outline.count; i++) {
        const struct fg_outline_row *row = &outline.items[i];
        fg_json_open_object(json, NULL);
        fg_json_fixed(json, "depth", row->depth, 0);
        write_frame(json, &profile->frames, row->frame);
        fg_json_fixed(json, "self", row->self, profile->decimals);
        fg_json_fixed(json, "total", row->total, profile->decimals);
        fg_json_fixed(json, "pruned", row->pruned, profile->decimals);
        fg_json_close_object(json);
    }
    fg_json_close_array(json);
    free(outline.items);
}

static void write_neighbors(struct fg_json *json, const struct fg_subject *subject, const char *key,
                            const struct fg_wing *wing)
{
    fg_json_open_array(json, key);
    for (size_t i = 0; i < FG_MIN(wing->neighbors.count, limit_of(subject)); i++) {
        const struct fg_neighbor *neighbor = &wing->neighbors.items[i];
        fg_json_open_object(json, NULL);
        write_frame(json, &wing->profile.frames, neighbor->frame);
        fg_json_fixed(json, "total", neighbor->total[FG_WEIGHTS], wing->profile.decimals);
        fg_json_close_object(json);
    }
    fg_json_close_array(json);
}

static void write_wings(struct fg_json *json, const struct fg_subject *subject,
                        const struct fg_functions *functions, const char *name,
                        enum fg_direction direction)
{
    unsigned decimals = subject->profile->decimals;
    struct fg_matches matches;
    fg_lookup_functions(&matches, functions, name);
    fg_json_open_array(json, direction == FG_CALLERS ? "callers_of" : "callees_of");
    for (size_t i = 0; i < matches.count; i++) {
        const struct fg_function *function = &matches.items[i];
        struct fg_wing wing;
        fg_wing_build(&wing, subject->profile, function, direction);
        fg_json_open_object(json, NULL);
        fg_json_string(json, "name", function->name);
        if (function->module.length)
            fg_json_string(json, "module", function->module);
        fg_json_fixed(json, "total", function->total[FG_WEIGHTS], decimals);
        fg_json_fixed(json, direction == FG_CALLERS ? "no_caller" : "self",
                      fg_column_get(&wing.profile.columns[FG_WEIGHTS], wing.function), decimals);
        write_neighbors(json, subject, direction == FG_CALLERS ? "callers" : "callees", &wing);
        if (subject->options->table.tree)
            write_tree(json, subject, &wing.profile, wing.function);
        fg_json_close_object(json);
        fg_wing_free(&wing);
    }
    fg_json_close_array(json);
    free(matches.items);
}

static void write_breakdown(struct fg_json *json, const struct fg_subject *subject)
{
    const struct fg_render_options *options = subject->options;
    struct fg_breakdown breakdown;
    fg_breakdown_build(&breakdown, subject->profile, options->table.by, options->sort_by);
    fg_json_string(json, "by", fg_text_of(fg_breakdown_key_name(options->table.by)));
    fg_json_open_array(json, "groups");
    for (size_t i = 0; i < FG_MIN(breakdown.count, limit_of(subject)); i++) {
        const struct fg_part *part = &breakdown.items[i];
        fg_json_open_object(json, NULL);
        if (part->name.length)
            fg_json_string(json, "name", part->name);
        else
            fg_json_boolean(json, "unknown", true);
        fg_json_fixed(json, "self", part->self, subject->profile->decimals);
        fg_json_fixed(json, "total", part->total, subject->profile->decimals);
        fg_json_close_object(json);
    }
    fg_json_close_array(json);
    free(breakdown.items);
}

bool fg_json_write_tables(struct fg_json *json, const struct fg_subject *subject,
                          const struct fg_functions *functions)
{
    const struct fg_table_options *table = &subject->options->table;
    if (table->callers)
        write_wings(json, subject, functions, table->callers, FG_CALLERS);
    if (table->callees)
        write_wings(json, subject, functions, table->callees, FG_CALLEES);
    if (table->callers || table->callees)
        return true;
    if (table->tree)
        write_tree(json, subject, subject->profile, FG_ROOT_STACK);
    else if (table->by)
        write_breakdown(json, subject);
    return table->tree || table->by;
}
