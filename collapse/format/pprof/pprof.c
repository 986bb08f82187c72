/* pprof.c: the reader of pprof profiles. */
#include "base/lines.h"
#include "base/map.h"
#include "collapse/format/pprof/types.h"
#include "collapse/format/reader.h"
#include "profile/annotations.h"
#include "symbol/frame_builder.h"
#include "symbol/unnamed.h"

#include <inttypes.h>

/* Bounds the work for each use of a location, so that a small file cannot take long to read. */
enum { MAX_INLINED_CALLS = 1000 };

/* A location's range in the list of all frames. */
struct span {
    size_t start, end;
};

struct importer {
    struct fg_pprof_file file;
    const Pprof__Profile *message;
    struct fg_profile *profile;
    struct fg_pprof_values values;
    struct fg_frame_builder builder;
    struct fg_map mappings, functions, spans; /* by id */
    struct fg_frame_list frames;
    struct fg_arena arena;
};

static void *find(const struct fg_map *map, uint64_t id)
{
    union fg_value *value = fg_map_find(map, id);
    return value ? value->pointer : NULL;
}

static bool refuse_id(const char *table, uint64_t id, struct fg_error *error)
{
    return fg_fail(error, FG_PPROF_DAMAGED "%s %" PRIu64 " is missing" FG_PPROF_REMEDY, table, id);
}

/* A function's strings are handled again for each line that refers to it. Its frames are those from
 * `first` on. Demangling can make their names far longer than its own. */
static uint64_t cost_of_line(const struct importer *importer, const Pprof__Function *function,
                             struct fg_text module, size_t first)
{
    const Pprof__Profile *message = importer->message;
    uint64_t cost = fg_pprof_string(message, function->name).length +
                    fg_pprof_string(message, function->system_name).length +
                    fg_pprof_string(message, function->filename).length;
    for (size_t i = first; i < importer->frames.count; i++)
        cost += FG_ROW_COST + module.length +
                fg_frames_name(&importer->profile->frames, importer->frames.items[i]).length;
    return cost;
}

static void add_function(struct importer *importer, const Pprof__Function *function, int64_t line,
                         struct fg_text module, enum fg_kind kind)
{
    const Pprof__Profile *message = importer->message;
    struct fg_frame_builder *builder = &importer->builder;
    struct fg_frame_list *frames = &importer->frames;
    bool is_own = importer->values.is_annotated;
    bool is_raw =
        !is_own && (!function->name || (builder->options->no_demangle && function->system_name));
    struct fg_text name = fg_pprof_string(message, is_raw ? function->system_name : function->name);
    struct fg_text file = fg_pprof_string(message, function->filename);
    struct fg_text traits =
        function->system_name ? fg_pprof_string(message, function->system_name) : file;
    if (is_own)
        fg_vector_push(frames, fg_frames_add_with_traits(builder->frames, name, module, traits));
    else if (name.length)
        fg_frame_builder_add(builder, name, module, kind, frames);
    else
        fg_vector_push(frames, fg_frame_builder_unnamed(builder, module, kind, 0));
    enum fg_grain grain = fg_grain_of(builder->options);
    if (grain && line > 0 && line <= UINT32_MAX)
        fg_vector_last(frames) = fg_frames_refine(
            builder->frames, fg_vector_last(frames),
            (struct fg_position){fg_names_intern(&builder->frames->names, file), (uint32_t)line},
            grain);
}

static bool add_location(struct importer *importer, const Pprof__Location *location,
                         struct fg_error *error)
{
    if (location->n_lines > MAX_INLINED_CALLS)
        return fg_fail(error, "location %" PRIu64 " is over the limit of %d inlined calls",
                       location->id, MAX_INLINED_CALLS);
    const Pprof__Mapping *mapping = find(&importer->mappings, location->mapping_id);
    struct fg_text module =
        mapping ? fg_pprof_string(importer->message, mapping->filename) : FG_TEXT("");
    enum fg_kind kind = fg_module_kind(module);
    struct span *span = fg_arena_allocate(&importer->arena, sizeof *span);
    span->start = importer->frames.count;
    if (!location->n_lines)
        fg_vector_push(&importer->frames, fg_frame_builder_unnamed(&importer->builder, module, kind,
                                                                   location->address));
    for (size_t i = location->n_lines; i--; kind = FG_KIND_INLINED) {
        const Pprof__Line *line = location->lines[i];
        const Pprof__Function *function = find(&importer->functions, line->function_id);
        if (!function)
            return refuse_id("function", line->function_id, error);
        size_t known = importer->frames.count;
        add_function(importer, function, line->number, module, kind);
        if (!fg_budget_charge(&importer->file.budget,
                              cost_of_line(importer, function, module, known), error))
            return false;
    }
    span->end = importer->frames.count;
    fg_map_at(&importer->spans, location->id)->pointer = span;
    return fg_budget_charge(&importer->file.budget, module.length, error);
}

static bool count_sample(struct importer *importer, const Pprof__Sample *sample, fg_stack_id stack,
                         struct fg_error *error)
{
    struct fg_pprof_values values = importer->values;
    if (sample->n_values != importer->message->n_sample_types)
        return fg_fail(error,
                       FG_PPROF_DAMAGED "a sample has %zu values for %zu types" FG_PPROF_REMEDY,
                       sample->n_values, importer->message->n_sample_types);
    int64_t value = sample->values[values.weight];
    int64_t samples = values.samples == FG_PPROF_NO_VALUE ? 0 : sample->values[values.samples];
    if (value < 0 || samples < 0)
        return fg_fail(error, "it has negative values, as a difference does; "
                              "to compare two profiles, give both to fgraph diff");
    struct fg_column *columns = importer->profile->columns;
    uint64_t weight;
    columns[FG_WEIGHTS].overflowed |= __builtin_mul_overflow(value, values.factor, &weight);
    fg_column_add(&columns[FG_WEIGHTS], stack, weight);
    fg_column_add(&columns[FG_SAMPLES], stack, (uint64_t)samples);
    return true;
}

static bool add_sample(struct importer *importer, const Pprof__Sample *sample,
                       struct fg_error *error)
{
    struct fg_stacks *stacks = &importer->profile->stacks;
    fg_stack_id stack = FG_ROOT_STACK;
    size_t depth = 0, known = stacks->rows.count;
    for (size_t i = sample->n_location_ids; i--;) {
        const struct span *span = find(&importer->spans, sample->location_ids[i]);
        if (!span)
            return refuse_id("location", sample->location_ids[i], error);
        depth += span->end - span->start;
        if (depth > FG_DEPTH_LIMIT)
            return fg_fail(error, FG_TOO_DEEP);
        for (size_t at = span->start; at < span->end; at++)
            stack = fg_stacks_child(stacks, stack, importer->frames.items[at]);
    }
    uint64_t cost = depth + FG_ROW_COST * (stacks->rows.count - known);
    return fg_budget_charge(&importer->file.budget, cost, error) &&
           count_sample(importer, sample, fg_stack_or_unknown(importer->profile, stack), error);
}

static bool import(struct importer *importer, struct fg_error *error)
{
    const Pprof__Profile *message = importer->message;
    for (size_t i = 0; i < message->n_mappings; i++)
        fg_map_at(&importer->mappings, message->mappings[i]->id)->pointer = message->mappings[i];
    for (size_t i = 0; i < message->n_functions; i++)
        fg_map_at(&importer->functions, message->functions[i]->id)->pointer = message->functions[i];
    for (size_t i = 0; i < message->n_locations; i++) {
        if (!add_location(importer, message->locations[i], error))
            return false;
    }
    struct fg_pprof_file *file = &importer->file;
    do {
        if (!fg_pprof_next_sample(file, error) ||
            (file->sample && !add_sample(importer, file->sample, error)))
            return false;
    } while (file->sample);
    if (!fg_profile_is_empty(importer->profile))
        return true;
    const Pprof__ValueType *type = message->sample_types[importer->values.weight];
    return fg_fail(error, "every sample has 0 for %.*s; choose another sample type with --event",
                   FG_PRINTED(fg_pprof_string(message, type->type)));
}

static bool read_pprof(struct fg_input *input, struct fg_profile *profile, struct fg_error *error)
{
    struct importer importer = {
        .profile = profile,
        .builder = {&profile->frames, &input->options->naming},
    };
    bool is_open = fg_pprof_open(&importer.file, input->stream, error);
    importer.message = importer.file.message;
    input->unmet.event = NULL;
    bool done = is_open &&
                fg_pprof_choose_values(importer.message, input->options->event, profile,
                                       &importer.values, error) &&
                import(&importer, error);
    fg_frame_builder_free(&importer.builder);
    fg_map_free(&importer.mappings);
    fg_map_free(&importer.functions);
    fg_map_free(&importer.spans);
    free(importer.frames.items);
    fg_arena_free(&importer.arena);
    fg_pprof_free(&importer.file);
    return done;
}

const struct fg_reader fg_pprof_reader = {
    .name = "pprof",
    .probe = fg_pprof_probe,
    .read = read_pprof,
    .marks_threads = true,
};
