#include "perf/header.h"

enum { MAX_EVENTS = 1 << 16, SECTION_SIZE_LIMIT = 1 << 30 };

struct section {
    uint64_t offset, size;
};

static struct section take_section(struct fg_cursor *cursor)
{
    uint64_t offset = fg_cursor_u64(cursor);
    return (struct section){offset, fg_cursor_u64(cursor)};
}

/* The cursor has overrun if the file does not have all of the section. */
static bool read_section(const struct fg_perf_stream *stream, struct section section,
                         struct fg_cursor *cursor, struct fg_error *error)
{
    struct fg_text bytes = FG_TEXT("");
    if (section.size <= SECTION_SIZE_LIMIT &&
        !fg_stream_peek_at(stream->input, section.offset, (size_t)section.size, &bytes, error))
        return false;
    *cursor = fg_cursor_over(bytes, stream->swapped);
    cursor->overrun = bytes.length < section.size;
    return true;
}

static bool damaged(struct fg_error *error)
{
    return fg_fail(error, "its header is cut short or damaged; copy it again, or record again");
}

static void take_ids(struct fg_evlist *evlist, struct fg_cursor ids)
{
    while (fg_cursor_left(&ids) >= 8)
        fg_evlist_add_id(evlist, fg_vector_last(evlist), fg_cursor_u64(&ids));
}

bool fg_perf_header_take_attr(struct fg_perf_file *file, struct fg_cursor cursor,
                              struct fg_error *error)
{
    struct perf_event_attr attr;
    fg_perf_attr_take(&cursor, &attr);
    if (cursor.overrun || file->evlist.count == MAX_EVENTS)
        return damaged(error);
    fg_evlist_add(&file->evlist, &attr);
    take_ids(&file->evlist, cursor);
    return true;
}

static bool read_attrs(struct fg_perf_file *file, const struct fg_perf_stream *stream,
                       struct section table, uint64_t stride, struct fg_error *error)
{
    if (stride < PERF_ATTR_SIZE_VER0 + 16 || !table.size || table.size % stride)
        return damaged(error);
    uint64_t all_ids = 0;
    for (uint64_t at = 0; at < table.size; at += stride) {
        struct fg_cursor entry, ids;
        if (!read_section(stream, (struct section){table.offset + at, stride}, &entry, error))
            return false;
        struct fg_cursor attr = fg_cursor_array(&entry, stride - 16, 1);
        struct section id_list = take_section(&entry);
        struct perf_event_attr fields;
        fg_perf_attr_take(&attr, &fields);
        all_ids += FG_MIN(id_list.size, SECTION_SIZE_LIMIT);
        if (entry.overrun || attr.overrun || at / stride == MAX_EVENTS ||
            all_ids > SECTION_SIZE_LIMIT)
            return damaged(error);
        fg_evlist_add(&file->evlist, &fields);
        if (!read_section(stream, id_list, &ids, error))
            return false;
        take_ids(&file->evlist, ids);
    }
    return true;
}

/* The bitmap is an array of the writer's longs. Their size is not stated, but the host name's bit
 * is always set, and is found only with the right size. */
static void take_feature_map(struct fg_cursor cursor, uint64_t *words)
{
    struct fg_cursor halves = cursor;
    for (size_t i = 0; i < FG_FEATURE_COUNT / 64; i++)
        words[i] = fg_cursor_u64(&cursor);
    for (size_t i = 0, has_short_longs = !(words[0] >> FG_FEATURE_HOST & 1);
         has_short_longs && i < FG_FEATURE_COUNT / 64; i++) {
        words[i] = fg_cursor_u32(&halves);
        words[i] |= (uint64_t)fg_cursor_u32(&halves) << 32;
    }
}

/* A truncated file lacks some or all of the features, and is read without them. */
static bool read_features(struct fg_perf_file *file, const struct fg_perf_stream *stream,
                          const uint64_t *map, bool *is_cut, struct fg_error *error)
{
    struct section entry = {stream->end, 16};
    for (uint64_t feature = 0; feature < FG_FEATURE_COUNT; feature++) {
        if (!(map[feature / 64] >> feature % 64 & 1))
            continue;
        struct fg_cursor cursor;
        if (fg_feature_is_used(feature)) {
            if (!read_section(stream, entry, &cursor, error) ||
                (!cursor.overrun && !read_section(stream, take_section(&cursor), &cursor, error)) ||
                (!cursor.overrun &&
                 !fg_feature_take(file, feature, fg_text_between(cursor.at, cursor.end), error)))
                return false;
            *is_cut |= cursor.overrun;
        }
        entry.offset += entry.size;
    }
    return true;
}

bool fg_perf_header_read(struct fg_perf_file *file, struct fg_perf_stream *stream,
                         bool *is_unfinished, struct fg_error *error)
{
    struct fg_text bytes;
    if (!fg_stream_peek(stream->input, FG_FILE_HEADER_SIZE, &bytes, error))
        return false;
    struct fg_cursor cursor = fg_cursor_over(bytes, false);
    uint64_t magic = fg_cursor_u64(&cursor);
    stream->swapped = file->evlist.swapped = cursor.swapped =
        magic == __builtin_bswap64(FG_PERF_MAGIC);
    if (magic != FG_PERF_MAGIC && !stream->swapped)
        return fg_fail(error, "it does not start with the perf.data signature");
    stream->end = UINT64_MAX;
    stream->is_sequential = fg_cursor_u64(&cursor) == FG_PIPE_HEADER_SIZE;
    if (stream->is_sequential)
        return fg_perf_stream_take(stream, FG_PIPE_HEADER_SIZE, &bytes, error);

    uint64_t stride = fg_cursor_u64(&cursor), map[FG_FEATURE_COUNT / 64];
    struct section attrs = take_section(&cursor), data = take_section(&cursor);
    take_section(&cursor);
    take_feature_map(cursor, map);
    if (cursor.overrun || data.offset + data.size < data.offset)
        return damaged(error);
    stream->position = data.offset;
    *is_unfinished = !data.size;
    if (data.size)
        stream->end = data.offset + data.size;
    return read_attrs(file, stream, attrs, stride, error) &&
           (!data.size || read_features(file, stream, map, is_unfinished, error));
}
