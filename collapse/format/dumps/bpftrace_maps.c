#include "collapse/format/dumps/bpftrace_maps.h"

#include "base/number.h"
#include "collapse/format/dumps/traced.h"

enum { MAX_MAPS = 256 };

struct fg_bpftrace_map *fg_bpftrace_map_named(struct fg_bpftrace_maps *maps, struct fg_text name,
                                              struct fg_error *error)
{
    fg_name_id id = fg_names_intern(&maps->names, name);
    if (id == MAX_MAPS) {
        fg_error_set(error, "it has more than the limit of %d maps; print fewer", MAX_MAPS);
        return NULL;
    }
    if (id == maps->maps.count)
        fg_vector_push(&maps->maps, (struct fg_bpftrace_map){fg_names_text(&maps->names, id)});
    return &maps->maps.items[id];
}

/* A key can be a C++ name, with commas of its own within brackets. */
void fg_bpftrace_add_keys(struct fg_dump *dump, struct fg_text keys)
{
    const char *start = keys.data;
    size_t depth = 0;
    fg_traced_end_part(dump);
    for (const char *at = start; at < fg_text_end(keys); at++) {
        depth += *at == '<' || *at == '(';
        depth -= depth && (*at == '>' || *at == ')');
        if (*at == ',' && !depth) {
            fg_dump_add_label(dump, fg_text_between(start, at));
            start = at + 1;
        }
    }
    fg_dump_add_label(dump, fg_text_from(keys, start));
}

static bool to_weight(struct fg_text value, uint64_t *weight, struct fg_error *error)
{
    if (fg_dump_is_number(value))
        return fg_dump_to_weight(value, weight, error);
    value.length = FG_MIN(value.length, 40);
    return fg_fail(error, "the value \"%.*s\" is not a number; use count() or sum()",
                   FG_PRINTED(value));
}

static fg_stack_id take_stack(struct fg_bpftrace_map *map, struct fg_dump *dump)
{
    map->has_stacks |= dump->frames.count > 0;
    return fg_dump_take_stack(dump);
}

void fg_bpftrace_add_value(struct fg_bpftrace_map *map, struct fg_dump *dump, struct fg_text value)
{
    fg_stack_id stack = take_stack(map, dump);
    struct fg_error value_error;
    uint64_t weight;
    if (to_weight(value, &weight, &value_error)) {
        fg_column_add(&map->weights, stack, weight);
    } else if (!map->value_error) {
        map->value_error = FG_NEW(struct fg_error, 1);
        *map->value_error = value_error;
    }
}

void fg_bpftrace_begin_histogram(struct fg_bpftrace_map *map, struct fg_dump *dump,
                                 const struct fg_clock *clock)
{
    fg_histogram_begin(&map->histogram, take_stack(map, dump), clock);
}

bool fg_bpftrace_is_banner(struct fg_text line)
{
    return (fg_text_starts(line, "Attach") && fg_text_find(line, " probe")) ||
           fg_text_find(line, "Ctrl-C");
}

bool fg_bpftrace_take_remark(struct fg_bpftrace_maps *maps, struct fg_text line)
{
    return fg_bpftrace_is_banner(line) || fg_clock_take(&maps->clock, line);
}

bool fg_bpftrace_count_lost(struct fg_bpftrace_maps *maps, struct fg_text count)
{
    uint64_t lost;
    if (!fg_text_to_decimal(count, &lost))
        return false;
    maps->lost += FG_MIN(lost, UINT64_MAX - maps->lost);
    return true;
}

/* How well a map suits the command. Higher is better, and 0 is unusable. */
static int score(const struct fg_bpftrace_map *map, const struct fg_read_options *options)
{
    bool is_for_heat_map = options->measure == FG_MEASURE_WAITS_IF_ANY;
    if (options->map)
        return !strcmp(map->name.data + 1, options->map + (options->map[0] == '@'));
    if (map->histogram.buckets.count)
        return is_for_heat_map ? 3 : 1;
    return map->has_stacks ? 2 : 0;
}

static const char *list_maps(const struct fg_bpftrace_maps *maps,
                             const struct fg_read_options *options,
                             const struct fg_bpftrace_map *rival, struct fg_buffer *list)
{
    for (size_t i = 0; i < maps->maps.count; i++) {
        const struct fg_bpftrace_map *map = &maps->maps.items[i];
        if (!rival || (map != rival && score(map, options) == score(rival, options)))
            fg_buffer_printf(list, "%s%s", list->count ? ", " : "", map->name.data);
    }
    return fg_buffer_string(list);
}

/* The unit that ends a name such as "@us", "@read_ns" or "@bytes", or nothing. */
static struct fg_text unit_of_name(struct fg_text name)
{
    const char *underscore = fg_text_last(name, '_');
    struct fg_text word = fg_text_from(name, (underscore ? underscore : name.data) + 1);
    double nanoseconds = fg_time_unit(word);
    bool is_time = word.length > 1 && nanoseconds > 0 && nanoseconds <= FG_SECOND;
    return is_time || fg_text_is(word, "bytes") ? word : FG_TEXT("");
}

static bool adopt(struct fg_bpftrace_map *map, const struct fg_clock *clock,
                  struct fg_profile *profile, struct fg_error *error)
{
    static const struct fg_histogram_advice advice = {
        .repeat = "print() and clear() it in an interval probe",
        .add_times = "call time() before print()",
        .clear = "clear() the map after print()",
    };
    struct fg_text unit = unit_of_name(map->name);
    if (map->histogram.buckets.count) {
        profile->origin.event = fg_text_copy(unit);
        return fg_histogram_measure(&map->histogram, clock, &advice, profile, error);
    }
    if (map->value_error)
        return fg_fail(error, "%s: %s", map->name.data, map->value_error->message);
    if (fg_text_is(unit, "bytes"))
        profile->unit = FG_UNIT_BYTES;
    else if (unit.length)
        fg_dump_set_time_unit(profile, unit);
    profile->columns[FG_WEIGHTS] = map->weights;
    map->weights = (struct fg_column){0};
    return true;
}

bool fg_bpftrace_choose(struct fg_bpftrace_maps *maps, const struct fg_read_options *options,
                        struct fg_profile *profile, struct fg_error *error)
{
    struct fg_bpftrace_map *best = NULL;
    for (size_t i = 0; i < maps->maps.count; i++) {
        if (score(&maps->maps.items[i], options) > (best ? score(best, options) : 0))
            best = &maps->maps.items[i];
    }
    struct fg_buffer list = {0};
    const char *others = list_maps(maps, options, best, &list);
    if (best && *others)
        fg_profile_note(profile, FG_HINT, "kept %s and left out %s; choose with --map",
                        best->name.data, others);
    else if (!best && !*others)
        fg_error_set(error, "bpftrace printed no map; trace a busier or a longer run");
    else if (!best && options->map)
        fg_error_set(error, "it has no map '%s', only %s", options->map, others);
    else if (!best)
        fg_error_set(error, "no map has stacks; put kstack or ustack among the keys of %s", others);
    fg_buffer_free(&list);
    if (maps->lost)
        fg_profile_note(profile, FG_WARNING,
                        "bpftrace lost %s event%s, which may include calls of print() or clear(); "
                        "print less, or raise BPFTRACE_PERF_RB_PAGES",
                        fg_number_grouped(maps->lost).text, fg_plural(maps->lost));
    return best && adopt(best, &maps->clock, profile, error);
}

void fg_bpftrace_maps_free(struct fg_bpftrace_maps *maps)
{
    for (size_t i = 0; i < maps->maps.count; i++) {
        fg_column_clear(&maps->maps.items[i].weights);
        fg_histogram_free(&maps->maps.items[i].histogram);
        free(maps->maps.items[i].value_error);
    }
    free(maps->maps.items);
    fg_names_free(&maps->names);
    free(maps->clock.ticks.items);
}
