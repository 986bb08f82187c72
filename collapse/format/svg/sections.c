#include "collapse/format/svg/sections.h"

#include "base/base64.h"
#include "base/cursor.h"
#include "collapse/format/svg/lines.h"
#include "profile/run.h"

#include <zlib.h>

enum { MAX_INFLATED_BYTES = 256 << 20 };

static bool damaged(const char *name, struct fg_error *error)
{
    return fg_fail(
        error, "its section '%s' is missing or damaged; draw it again from the recording", name);
}

static int inflate_into(struct fg_buffer *bytes, struct fg_buffer *packed, size_t limit)
{
    z_stream stream = {.next_in = (Bytef *)packed->items, .avail_in = (uInt)packed->count};
    int status = inflateInit(&stream);
    while (status == Z_OK && bytes->count <= limit) {
        size_t room = FG_MIN(FG_MAX(bytes->count, 4096), limit + 1 - bytes->count);
        bytes->items = fg_reallocate(bytes->items, bytes->capacity = bytes->count + room, 1);
        stream.next_out = (Bytef *)bytes->items + bytes->count;
        stream.avail_out = (uInt)room;
        status = inflate(&stream, Z_NO_FLUSH);
        bytes->count += room - stream.avail_out;
    }
    inflateEnd(&stream);
    return status;
}

bool fg_sections_add(struct fg_sections *sections, const char *name, const char *base64,
                     struct fg_error *error)
{
    fg_name_id id = fg_names_intern(&sections->names, fg_text_of(name));
    fg_vector_extend(&sections->bytes, (size_t)id + 1);
    struct fg_buffer packed = {0}, *bytes = &sections->bytes.items[id];
    bytes->count = 0;
    int status = fg_base64_decode(&packed, base64)
                     ? inflate_into(bytes, &packed, MAX_INFLATED_BYTES - sections->size)
                     : Z_DATA_ERROR;
    fg_buffer_free(&packed);
    if (status == Z_MEM_ERROR)
        fg_memory_exhausted();
    sections->size += bytes->count;
    if (sections->size > MAX_INFLATED_BYTES)
        return fg_fail(error, "its profile inflates to more than the limit of %d MiB",
                       MAX_INFLATED_BYTES >> 20);
    return status == Z_STREAM_END || damaged(name, error);
}

void fg_sections_free(struct fg_sections *sections)
{
    for (size_t i = 0; i < sections->bytes.count; i++)
        fg_buffer_free(&sections->bytes.items[i]);
    free(sections->bytes.items);
    free(sections->edges.items);
    fg_names_free(&sections->names);
}

struct decoder {
    const struct fg_sections *sections;
    struct fg_profile *profile;
    FG_VECTOR(fg_name_id) names;
    FG_VECTOR(fg_frame_id) frames;
    FG_VECTOR(fg_stack_id) stacks; /* by node */
};

/* For a missing section, returns a cursor with `overrun` set. */
static struct fg_cursor open_section(const struct decoder *decoder, const char *name)
{
    fg_name_id id;
    bool found = fg_names_find(&decoder->sections->names, fg_text_of(name), &id);
    struct fg_cursor cursor = fg_cursor_over(
        found ? fg_buffer_text(&decoder->sections->bytes.items[id]) : FG_TEXT(""), false);
    cursor.overrun = !found;
    return cursor;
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
    struct fg_cursor cursor = open_section(decoder, "names");
    for (uint64_t left = fg_cursor_varint(&cursor); left && !cursor.overrun; left--) {
        struct fg_text name = fg_cursor_bytes(&cursor, fg_cursor_varint(&cursor));
        fg_vector_push(&decoder->names, fg_names_intern(&decoder->profile->frames.names, name));
    }
    return (!cursor.overrun && decoder->names.count) || damaged("names", error);
}

static bool decode_frames(struct decoder *decoder, struct fg_error *error)
{
    struct fg_cursor cursor = open_section(decoder, "frames");
    for (uint64_t left = fg_cursor_varint(&cursor); left && !cursor.overrun; left--) {
        struct fg_frame frame = {0};
        frame.name = decoder->names.items[take_below(&cursor, decoder->names.count)];
        frame.module = decoder->names.items[take_below(&cursor, decoder->names.count)];
        uint64_t kind = fg_cursor_varint(&cursor);
        frame.kind = kind < FG_KIND_COUNT ? (uint8_t)kind : FG_KIND_NATIVE;
        frame.flags = (uint8_t)fg_cursor_varint(&cursor);
        fg_vector_push(&decoder->frames, fg_frames_intern(&decoder->profile->frames, frame));
    }
    return (!cursor.overrun && decoder->frames.count) || damaged("frames", error);
}

static bool decode_nodes(struct decoder *decoder, struct fg_error *error)
{
    struct fg_cursor shape = open_section(decoder, "shape"), nodes = open_section(decoder, "nodes");
    uint64_t count = fg_cursor_varint(&shape);
    fg_cursor_varint(&shape);
    fg_cursor_varint(&nodes);
    FG_VECTOR(fg_stack_id) path = {0};
    fg_vector_push(&path, FG_ROOT_STACK);
    fg_vector_push(&decoder->stacks, FG_ROOT_STACK);
    while (decoder->stacks.count < count && !shape.overrun && !nodes.overrun) {
        path.count -= take_below(&shape, path.count);
        fg_frame_id frame = decoder->frames.items[take_below(&nodes, decoder->frames.count)];
        fg_stack_id stack =
            fg_stacks_child(&decoder->profile->stacks, fg_vector_last(&path), frame);
        fg_vector_push(&path, stack);
        fg_vector_push(&decoder->stacks, stack);
    }
    free(path.items);
    return (!shape.overrun && !nodes.overrun) || damaged(shape.overrun ? "shape" : "nodes", error);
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
        struct fg_cursor cursor = open_section(decoder, fg_column_name(id));
        if (cursor.overrun && id != FG_WEIGHTS)
            continue;
        uint64_t step = id == FG_WEIGHTS || id == FG_BASELINE_WEIGHTS ? decoder->sections->step : 1;
        take_nodes(decoder, &cursor, &decoder->profile->columns[id], step);
        if (cursor.overrun)
            return damaged(fg_column_name(id), error);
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
    for (uint64_t left = fg_cursor_varint(cursor); left && !cursor->overrun; left--) {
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
    struct fg_cursor cursor = open_section(decoder, name);
    if (cursor.overrun)
        return true;
    struct fg_profile *profile = decoder->profile;
    bool has_side[2] = {false, false};
    for (uint64_t left = fg_cursor_varint(&cursor); left && !cursor.overrun; left--) {
        fg_vector_push(&profile->runs, take_run(decoder, &cursor));
        has_side[fg_vector_last(&profile->runs).is_baseline] = true;
    }
    return (!cursor.overrun && has_side[0] && has_side[1]) || damaged(name, error);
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
    struct fg_cursor cursor = open_section(decoder, "calls");
    if (cursor.overrun)
        return true;
    struct fg_profile *profile = decoder->profile;
    uint64_t left = fg_cursor_varint(&cursor), time = 0;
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
           damaged("calls", error);
}

static bool decode_levels(struct decoder *decoder, struct fg_error *error)
{
    struct fg_cursor cursor = open_section(decoder, "levels");
    if (cursor.overrun)
        return true;
    uint64_t left = fg_cursor_varint(&cursor), time = 0;
    struct fg_cursor times = take_column(&cursor, left);
    for (; left && !cursor.overrun; left--) {
        cursor.overrun |= __builtin_add_overflow(time, fg_cursor_varint(&times), &time);
        fg_vector_push(&decoder->profile->levels,
                       (struct fg_level){time, fg_cursor_varint(&cursor)});
    }
    return !cursor.overrun || damaged("levels", error);
}

/* The counts in `run-entries` are of observed events only. */
static bool decode_unobserved(struct decoder *decoder, struct fg_error *error)
{
    struct fg_cursor cursor = open_section(decoder, "run-unobserved");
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
    return !cursor.overrun || damaged("run-unobserved", error);
}

static bool decode_timeline(struct decoder *decoder, struct fg_error *error)
{
    bool has_calls = decoder->profile->calls.count;
    const char *name = has_calls ? "call-timeline" : "timeline";
    struct fg_cursor weights = open_section(decoder, name),
                     counts = open_section(decoder, "timeline-samples"),
                     tids = open_section(decoder, "timeline-threads");
    if (!has_calls && (weights.overrun || !decoder->sections->wants_timeline))
        return true;
    bool has_counts = !counts.overrun, has_tids = !tids.overrun;
    uint64_t left = fg_cursor_varint(&weights), time = 0;
    struct fg_cursor times = take_column(&weights, left), nodes = take_column(&weights, left);
    for (; left && !weights.overrun; left--) {
        weights.overrun |= __builtin_add_overflow(time, fg_cursor_varint(&times), &time);
        size_t node = take_below(&nodes, decoder->stacks.count);
        uint64_t weight = take_weight(&weights, decoder->sections->step);
        uint64_t samples = has_counts ? fg_cursor_varint(&counts) : 1;
        uint64_t tid = has_tids ? fg_cursor_varint(&tids) : 0;
        weights.overrun |= !node || !samples || samples > UINT32_MAX;
        if (has_tids && (tids.overrun || tid > UINT32_MAX))
            return damaged("timeline-threads", error);
        if (!weights.overrun)
            fg_vector_push(&decoder->profile->timeline,
                           (struct fg_timed_sample){time, weight, decoder->stacks.items[node],
                                                    (uint32_t)samples, (uint32_t)tid});
    }
    decoder->profile->origin.timed = time > 0 || has_calls || decoder->profile->origin.duration;
    return !weights.overrun || damaged(name, error);
}

/* A heat map of values without stacks stores only its cells, which form a histogram. */
static bool decode_cells(struct decoder *decoder, struct fg_error *error)
{
    const struct fg_sections *sections = decoder->sections;
    struct fg_profile *profile = decoder->profile;
    if (decoder->stacks.count > 1)
        return true;
    struct fg_cursor cursor = open_section(decoder, "cells");
    for (uint64_t time = sections->start; fg_cursor_left(&cursor) && sections->edges.count > 1;
         time += sections->column_time) {
        for (size_t row = 0; row + 1 < sections->edges.count; row++) {
            struct fg_measurement cell = {time, sections->edges.items[row],
                                          sections->edges.items[row + 1],
                                          fg_cursor_varint(&cursor)};
            if (cell.count)
                fg_vector_push(&profile->measurements, cell);
        }
    }
    profile->origin.bucket = sections->column_time;
    return (!cursor.overrun && profile->measurements.count) || damaged("cells", error);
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
    struct fg_line_decoder lines = {profile, decoder->names.items, decoder->names.count};
    for (size_t i = 0; decoder->sections->wants_lines && i < FG_COUNT(parts); i++) {
        struct fg_cursor cursor = open_section(decoder, parts[i].name);
        if (cursor.overrun)
            continue;
        if (!parts[i].decode(cursor, lines))
            return damaged(parts[i].name, error);
        profile->lines.whole = profile->columns[FG_WEIGHTS].total;
    }
    return true;
}

bool fg_sections_decode(const struct fg_sections *sections, struct fg_profile *profile,
                        struct fg_error *error)
{
    struct decoder decoder = {sections, profile};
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
    return decoded;
}
