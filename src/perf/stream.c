#include "perf/stream.h"

enum { BLOCK_SIZE = 256 * 1024 };

static bool stop(struct fg_perf_stream *stream, const char *defect)
{
    stream->defect = defect;
    return false;
}

/* Makes at least `size` bytes available in the block, unless the input ends first. */
static bool fill(struct fg_perf_stream *stream, size_t size, struct fg_error *error)
{
    if (stream->block.length >= size)
        return true;
    size_t wanted = (size_t)FG_MIN(FG_MAX(size, BLOCK_SIZE), stream->end - stream->position);
    if (stream->is_sequential)
        fg_stream_drop(stream->input, stream->block_size - stream->block.length);
    stream->failed =
        !(stream->is_sequential
              ? fg_stream_peek(stream->input, wanted, &stream->block, error)
              : fg_stream_peek_at(stream->input, stream->position, wanted, &stream->block, error));
    stream->block_size = stream->block.length;
    return !stream->failed && stream->block.length >= size;
}

bool fg_perf_stream_take(struct fg_perf_stream *stream, size_t size, struct fg_text *bytes,
                         struct fg_error *error)
{
    if (!fill(stream, size, error))
        return stop(stream, "cut short");
    *bytes = (struct fg_text){stream->block.data, size};
    stream->block = fg_text_from(stream->block, stream->block.data + size);
    stream->position += size;
    return true;
}

void fg_perf_stream_skip(struct fg_perf_stream *stream, uint64_t size, struct fg_error *error)
{
    struct fg_text bytes;
    while (size && fg_perf_stream_take(stream, (size_t)FG_MIN(size, BLOCK_SIZE), &bytes, error))
        size -= bytes.length;
}

static bool next_plain(struct fg_perf_stream *stream, struct fg_perf_record *record,
                       struct fg_error *error)
{
    if (!fill(stream, FG_RECORD_HEADER_SIZE, error)) {
        bool is_whole =
            !stream->block.length && (stream->end == UINT64_MAX || stream->position == stream->end);
        return stop(stream, is_whole ? NULL : "cut short");
    }
    size_t size = fg_perf_record_open(record, stream->block, stream->swapped);
    struct fg_text bytes;
    if (size < FG_RECORD_HEADER_SIZE)
        return stop(stream, "damaged");
    if (!fg_perf_stream_take(stream, size, &bytes, error))
        return false;
    fg_perf_record_open(record, bytes, stream->swapped);
    return true;
}

static bool inflate_more(struct fg_perf_stream *stream)
{
    struct fg_buffer *inflated = &stream->inflated;
    fg_vector_reserve(inflated, BLOCK_SIZE);
    inflated->count -= stream->inflated_used;
    memmove(inflated->items, inflated->items + stream->inflated_used, inflated->count);
    stream->inflated_used = 0;
    ZSTD_outBuffer output = {
        .dst = inflated->items, .size = inflated->capacity, .pos = inflated->count};
    if (ZSTD_isError(ZSTD_decompressStream(stream->decompressor, &output, &stream->compressed)))
        return stop(stream, "damaged");
    inflated->count = output.pos;
    stream->may_hold_more =
        output.pos == output.size || stream->compressed.pos < stream->compressed.size;
    return true;
}

/* One zstd stream spans all compressed records, and the records within it straddle them. */
static bool next_inflated(struct fg_perf_stream *stream, struct fg_perf_record *record)
{
    do {
        struct fg_text rest = fg_buffer_text(&stream->inflated);
        rest = fg_text_from(rest, rest.data + stream->inflated_used);
        size_t size = fg_perf_record_open(record, rest, stream->swapped);
        if (rest.length >= FG_RECORD_HEADER_SIZE && size < FG_RECORD_HEADER_SIZE)
            return stop(stream, "damaged");
        if (rest.length >= FG_RECORD_HEADER_SIZE && size <= rest.length) {
            fg_perf_record_open(record, (struct fg_text){rest.data, size}, stream->swapped);
            stream->inflated_used += size;
            return true;
        }
    } while (stream->may_hold_more && inflate_more(stream));
    return false;
}

bool fg_perf_stream_next(struct fg_perf_stream *stream, struct fg_perf_record *record,
                         struct fg_error *error)
{
    while (!stream->defect && !stream->failed) {
        if (stream->decompressor && next_inflated(stream, record))
            return true;
        if (stream->defect || !next_plain(stream, record, error))
            return false;
        if (record->type != FG_RECORD_COMPRESSED && record->type != FG_RECORD_COMPRESSED2)
            return true;
        struct fg_cursor *body = &record->body;
        struct fg_text bytes =
            fg_cursor_bytes(body, record->type == FG_RECORD_COMPRESSED2 ? fg_cursor_u64(body)
                                                                        : fg_cursor_left(body));
        if (body->overrun)
            return stop(stream, "damaged");
        if (!stream->decompressor)
            stream->decompressor = fg_allocated(ZSTD_createDStream());
        stream->compressed = (ZSTD_inBuffer){.src = bytes.data, .size = bytes.length};
        stream->may_hold_more = true;
    }
    return false;
}

void fg_perf_stream_free(struct fg_perf_stream *stream)
{
    ZSTD_freeDStream(stream->decompressor);
    fg_buffer_free(&stream->inflated);
}
