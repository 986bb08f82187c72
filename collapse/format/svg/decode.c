#include "collapse/format/svg/decode.h"

#include "base/lines.h"
#include "collapse/format/svg/lines.h"
#include "profile/run.h"

/* Below the deepest stack that it reads, fgraph may add a frame for the thread and for the file. */
enum { MAX_DEPTH = FG_DEPTH_LIMIT + 2 };

struct decoder {
    const struct fg_sections *sections;
    struct fg_profile *profile;
    struct fg_budget *budget;
    FG_VECTOR(fg_name_id) names;
    FG_VECTOR(fg_frame_id) frames;
    FG_VECTOR(fg_stack_id) stacks; /* by node */
};

/* Stops the cursor if the budget is exceeded. */
static void charge(const struct decoder *decoder, struct fg_cursor *cursor, uint64_t cost)
{
    cursor->overrun |= !fg_budget_spend(decoder->budget, cost);
}

/* Takes the number of rows that follow, and charges for them all. */
static uint64_t take_count(const struct decoder *decoder, struct fg_cursor *cursor, size_t cost)
{
    uint64_t count = fg_cursor_varint(cursor);
    cursor->overrun |= count > fg_cursor_left(cursor);
    charge(decoder, cursor, cursor->overrun ? 0 : count * cost);
    return cursor->overrun ? 0 : count;
}

static size_t take_below(struct fg_cursor *cursor, size_t limit)
{
    uint64_t value = fg_cursor_varint(cursor);
    cursor->overrun |= value >= limit;
    return cursor->overrun ? 0 : (size_t)value;
}

static uint64_t take_weight(struct fg_cursor *cursor, uint64_t step)
{
    uint64_t weight;
    cursor->overrun |= __builtin_mul_overflow(fg_cursor_varint(cursor), step, &weight);
    return weight;
}

static bool decode_names(struct decoder *decoder, struct fg_error *error)
{
    struct fg_cursor cursor = fg_sections_open(decoder->sections, "names");
    for (uint64_t left = take_count(decoder, &cursor, FG_ROW_COST); left && !cursor.overrun;
         left--) {
        struct fg_text name = fg_cursor_bytes(&cursor, fg_cursor_varint(&cursor));
        fg_vector_push(&decoder->names, fg_names_intern(&decoder->profile->frames.names, name));
    }
    return (!cursor.overrun && decoder->names.count) || fg_section_refuse("names", error);
}

static bool decode_frames(struct decoder *decoder, struct fg_error *error)
{
    struct fg_cursor cursor = fg_sections_open(decoder->sections, "frames");
    const struct fg_names *names = &decoder->profile->frames.names;
    for (uint64_t left = take_count(decoder, &cursor, FG_ROW_COST); left && !cursor.overrun;
         left--) {
        struct fg_frame frame = {0};
        frame.name = decoder->names.items[take_below(&cursor, decoder->names.count)];
        frame.module = decoder->names.items[take_below(&cursor, decoder->names.count)];
        uint64_t kind = fg_cursor_varint(&cursor);
        frame.kind = kind < FG_KIND_COUNT ? (uint8_t)kind : FG_KIND_NATIVE;
        frame.flags = (uint8_t)fg_cursor_varint(&cursor);
        charge(decoder, &cursor,
               fg_names_text(names, frame.name).length + fg_names_text(names, frame.module).length);
        fg_vector_push(&decoder->frames, fg_frames_intern(&decoder->profile->frames, frame));
    }
    return (!cursor.overrun && decoder->frames.count) || fg_section_refuse("frames", error);
}

static bool decode_nodes(struct decoder *decoder, struct fg_error *error)
{
    struct fg_cursor shape = fg_sections_open(decoder->sections, "shape"),
                     nodes = fg_sections_open(decoder->sections, "nodes");
    uint64_t count = take_count(decoder, &shape, FG_ROW_COST);
    fg_cursor_varint(&shape);
    fg_cursor_varint(&nodes);
    FG_VECTOR(fg_stack_id) path = {0};
    fg_vector_push(&path, FG_ROOT_STACK);
    fg_vector_push(&decoder->stacks, FG_ROOT_STACK);
    while (decoder->stacks.count < count && path.count - 1 <= MAX_DEPTH && !shape.overrun &&
           !nodes.overrun) {
        path.count -= take_below(&shape, path.count);
        fg_frame_id frame = decoder->frames.items[take_below(&nodes, decoder->frames.count)];
        fg_stack_id stack =
            fg_stacks_child(&decoder->profile->stacks, fg_vector_last(&path), frame);
        fg_vector_push(&path, stack);
        fg_vector_push(&decoder->stacks, stack);
    }
    free(path.items);
    if (path.count - 1 > MAX_DEPTH)
        return fg_fail(error, FG_TOO_DEEP);
    return (!shape.overrun && !nodes.overrun) ||
           fg_section_refuse(shape.overrun ? "shape" : "nodes", error);
}

static void take_nodes(const struct decoder *decoder, struct fg_cursor *cursor,
                       struct fg_column *column, uint64_t step)
{
    cursor->overrun |= fg_cursor_varint(cursor) != 0;
    for (size_t node = 1; node < decoder->stacks.count; node++)
        fg_column_add(column, decoder->stacks.items[node], take_weight(cursor, step));
}

static bool decode_columns(struct decoder *decoder, struct fg_error *error)
{
    for (enum fg_column_id id = 0; id < FG_COLUMN_COUNT; id++) {
        struct fg_cursor cursor = fg_sections_open(decoder->sections, fg_column_name(id));
        if (cursor.overrun && id != FG_WEIGHTS)
            continue;
        uint64_t step = id == FG_WEIGHTS || id == FG_BASELINE_WEIGHTS ? decoder->sections->step : 1;
        take_nodes(decoder, &cursor, &decoder->profile->columns[id], step);
        if (cursor.overrun)
            return fg_section_refuse(fg_column_name(id), error);
        decoder->profile->is_comparison |= id == FG_BASELINE_WEIGHTS;
    }
    return true;
}

/* Version 1 has a value for every run and every node. */
static struct fg_run take_dense_run(const struct decoder *decoder, struct fg_cursor *cursor)
{
    bool is_baseline = take_below(cursor, 2);
    struct fg_column weights = {0}, samples = {0};
    take_nodes(decoder, cursor, &weights, decoder->sections->step);
    take_nodes(decoder, cursor, &samples, 1);
    struct fg_run run = fg_run_of_columns(&weights, &samples, NULL, is_baseline);
    charge(decoder, cursor, run.entries.count * sizeof *run.entries.items);
    fg_column_clear(&weights);
    fg_column_clear(&samples);
    return run;
}

static struct fg_run take_sparse_run(const struct decoder *decoder, struct fg_cursor *cursor)
{
    size_t flags = take_below(cursor, 4), node = 0;
    struct fg_run run = {.is_baseline = flags & 1, .has_samples = flags & 2};
    run.blocks = (uint32_t)take_below(cursor, FG_MAX_BLOCKS + 1);
    cursor->overrun |= !run.blocks;
    for (enum fg_time_kind clock = 0; clock < FG_TIME_KINDS; clock++)
        run.times[clock] = fg_cursor_varint(cursor);
    for (uint64_t left = take_count(decoder, cursor, sizeof *run.entries.items);
         left && !cursor->overrun; left--) {
        node += take_below(cursor, decoder->stacks.count - node);
        struct fg_run_entry entry = {.stack = decoder->stacks.items[node]};
        entry.block = (uint32_t)take_below(cursor, run.blocks);
        entry.weight = take_weight(cursor, decoder->sections->step);
        entry.samples = fg_cursor_varint(cursor);
        cursor->overrun |= !node;
        fg_vector_push(&run.entries, entry);
    }
    return run;
}

static bool decode_runs(struct decoder *decoder, const char *name,
                        struct fg_run (*take_run)(const struct decoder *, struct fg_cursor *),
                        struct fg_error *error)
{
    struct fg_cursor cursor = fg_sections_open(decoder->sections, name);
    if (cursor.overrun)
        return true;
    struct fg_profile *profile = decoder->profile;
    bool has_side[2] = {false, false};
    for (uint64_t left = take_count(decoder, &cursor, FG_RECORD_COST); left && !cursor.overrun;
         left--) {
        fg_vector_push(&profile->runs, take_run(decoder, &cursor));
        has_side[fg_vector_last(&profile->runs).is_baseline] = true;
    }
    return (!cursor.overrun && has_side[0] && has_side[1]) || fg_section_refuse(name, error);
}

static struct fg_cursor take_column(struct fg_cursor *cursor, uint64_t count)
{
    struct fg_cursor column = *cursor;
    for (; count && !cursor->overrun; count--)
        fg_cursor_varint(cursor);
    return column;
}

static bool decode_calls(struct decoder *decoder, struct fg_error *error)
{
    struct fg_cursor cursor = fg_sections_open(decoder->sections, "calls");
    if (cursor.overrun)
        return true;
    struct fg_profile *profile = decoder->profile;
    uint64_t left = take_count(decoder, &cursor, sizeof(struct fg_call)), time = 0;
    struct fg_cursor times = take_column(&cursor, left), durations = take_column(&cursor, left),
                     counts = take_column(&cursor, left);
    for (; left && !cursor.overrun; left--) {
        uint64_t gap = fg_cursor_varint(&times), count = fg_cursor_varint(&counts);
        cursor.overrun |= __builtin_add_overflow(time, gap, &time) || time > INT64_MAX ||
                          (!gap && profile->calls.count) || !count || count > UINT32_MAX;
        fg_frame_id function = decoder->frames.items[take_below(&cursor, decoder->frames.count)];
        fg_vector_push(&profile->calls, (struct fg_call){time, fg_cursor_varint(&durations),
                                                         (uint32_t)count, function});
    }
    return (!cursor.overrun && !profile->is_comparison && !profile->origin.bucket) ||
           fg_section_refuse("calls", error);
}

static bool decode_levels(struct decoder *decoder, struct fg_error *error)
{
    struct fg_cursor cursor = fg_sections_open(decoder->sections, "levels");
    if (cursor.overrun)
        return true;
    uint64_t left = take_count(decoder, &cursor, sizeof(struct fg_level)), time = 0;
    struct fg_cursor times = take_column(&cursor, left);
    for (; left && !cursor.overrun; left--) {
        cursor.overrun |= __builtin_add_overflow(time, fg_cursor_varint(&times), &time);
        fg_vector_push(&decoder->profile->levels,
                       (struct fg_level){time, fg_cursor_varint(&cursor)});
    }
    return !cursor.overrun || fg_section_refuse("levels", error);
}

/* The counts in `run-entries` are of observed events only. */
static bool decode_unobserved(struct decoder *decoder, struct fg_error *error)
{
    struct fg_cursor cursor = fg_sections_open(decoder->sections, "run-unobserved");
    if (cursor.overrun)
        return true;
    for (size_t r = 0; r < decoder->profile->runs.count; r++) {
        const struct fg_run *run = &decoder->profile->runs.items[r];
        for (size_t i = 0; i < run->entries.count; i++) {
            struct fg_run_entry *entry = &run->entries.items[i];
            entry->unobserved = fg_cursor_varint(&cursor);
            cursor.overrun |=
                __builtin_add_overflow(entry->samples, entry->unobserved, &entry->samples);
        }
    }
    return !cursor.overrun || fg_section_refuse("run-unobserved", error);
}

static bool decode_timeline(struct decoder *decoder, struct fg_error *error)
{
    bool has_calls = decoder->profile->calls.count;
    const char *name = has_calls ? "call-timeline" : "timeline";
    struct fg_cursor weights = fg_sections_open(decoder->sections, name),
                     counts = fg_sections_open(decoder->sections, "timeline-samples"),
                     tids = fg_sections_open(decoder->sections, "timeline-threads");
    if (!has_calls && (weights.overrun || !decoder->sections->wants_timeline))
        return true;
    bool has_counts = !counts.overrun, has_tids = !tids.overrun;
    uint64_t left = take_count(decoder, &weights, sizeof(struct fg_timed_sample)), time = 0;
    struct fg_cursor times = take_column(&weights, left), nodes = take_column(&weights, left);
    for (; left && !weights.overrun; left--) {
        weights.overrun |= __builtin_add_overflow(time, fg_cursor_varint(&times), &time);
        size_t node = take_below(&nodes, decoder->stacks.count);
        uint64_t weight = take_weight(&weights, decoder->sections->step);
        uint64_t samples = has_counts ? fg_cursor_varint(&counts) : 1;
        uint64_t tid = has_tids ? fg_cursor_varint(&tids) : 0;
        weights.overrun |= !node || !samples || samples > UINT32_MAX;
        if (has_tids && (tids.overrun || tid > UINT32_MAX))
            return fg_section_refuse("timeline-threads", error);
        if (!weights.overrun)
            fg_vector_push(&decoder->profile->timeline,
                           (struct fg_timed_sample){time, weight, decoder->stacks.items[node],
                                                    (uint32_t)samples, (uint32_t)tid});
    }
    decoder->profile->origin.timed = time > 0 || has_calls || decoder->profile->origin.duration;
    return !weights.overrun || fg_section_refuse(name, error);
}

/* A heat map of values without stacks stores only its cells, which form a histogram. */
static bool decode_cells(struct decoder *decoder, struct fg_error *error)
{
    const struct fg_sections *sections = decoder->sections;
    struct fg_profile *profile = decoder->profile;
    if (decoder->stacks.count > 1)
        return true;
    struct fg_cursor cursor = fg_sections_open(decoder->sections, "cells");
    for (uint64_t time = sections->start;
         fg_cursor_left(&cursor) && !cursor.overrun && sections->edges.count > 1;
         time += sections->column_time) {
        for (size_t row = 0; row + 1 < sections->edges.count; row++) {
            struct fg_measurement cell = {time, sections->edges.items[row],
                                          sections->edges.items[row + 1],
                                          fg_cursor_varint(&cursor)};
            charge(decoder, &cursor, sizeof cell);
            if (cell.count)
                fg_vector_push(&profile->measurements, cell);
        }
    }
    profile->origin.bucket = sections->column_time;
    return (!cursor.overrun && profile->measurements.count) || fg_section_refuse("cells", error);
}

static bool decode_line_table(struct decoder *decoder, struct fg_error *error)
{
    static const struct {
        const char *name;
        bool (*decode)(struct fg_cursor, struct fg_line_decoder);
    } parts[] = {{"lines", fg_decode_lines},
                 {"source", fg_decode_source},
                 {"instructions", fg_decode_instructions}};
    struct fg_profile *profile = decoder->profile;
    struct fg_line_decoder lines = {profile, decoder->budget, decoder->names.items,
                                    decoder->names.count};
    for (size_t i = 0; decoder->sections->wants_lines && i < FG_COUNT(parts); i++) {
        struct fg_cursor cursor = fg_sections_open(decoder->sections, parts[i].name);
        if (cursor.overrun)
            continue;
        if (!parts[i].decode(cursor, lines))
            return fg_section_refuse(parts[i].name, error);
        profile->lines.whole = profile->columns[FG_WEIGHTS].total;
    }
    return true;
}

bool fg_sections_decode(const struct fg_sections *sections, struct fg_profile *profile,
                        struct fg_budget *budget, struct fg_error *error)
{
    struct decoder decoder = {sections, profile, budget};
    bool decoded = decode_names(&decoder, error) && decode_frames(&decoder, error) &&
                   decode_nodes(&decoder, error) && decode_columns(&decoder, error) &&
                   decode_runs(&decoder, "runs", take_dense_run, error) &&
                   decode_runs(&decoder, "run-entries", take_sparse_run, error) &&
                   decode_unobserved(&decoder, error) && decode_calls(&decoder, error) &&
                   decode_levels(&decoder, error) && decode_timeline(&decoder, error) &&
                   decode_cells(&decoder, error) && decode_line_table(&decoder, error);
    free(decoder.names.items);
    free(decoder.frames.items);
    free(decoder.stacks.items);
    /* A section that ran out of budget looks damaged, so this replaces its message. */
    return fg_budget_check(budget, error) && decoded;
}
