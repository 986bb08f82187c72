#include "collapse/format/jfr/chunk.h"

#include "base/number.h"
#include "collapse/format/jfr/encoding.h"

#include <inttypes.h>

#define MAGIC "FLR\0"

/* Two such times can be added. It is the year 2116. */
#define MAX_TIME (UINT64_C(1) << 62)

enum { HEADER_SIZE = 68, MAX_CHUNK_SIZE = 512 << 20, SEARCH_SIZE = 256 << 10 };
enum { HAS_COMPRESSED_INTEGERS = 1 };

struct header {
    uint16_t major, minor, flags;
    uint8_t state; /* 0 once the chunk is finished */
    uint64_t size;
    struct fg_jfr_chunk chunk; /* without its bytes */
};

/* The version's high byte is 0 too, which keeps text from matching. */
bool fg_jfr_has_magic(struct fg_text bytes)
{
    return bytes.length >= sizeof MAGIC && !memcmp(bytes.data, MAGIC, sizeof MAGIC);
}

static struct header parse_header(struct fg_text bytes)
{
    struct fg_cursor cursor = fg_cursor_over(bytes, __BYTE_ORDER__ != __ORDER_BIG_ENDIAN__);
    struct header header = {0};
    fg_cursor_u32(&cursor); /* the magic */
    header.major = fg_cursor_u16(&cursor);
    header.minor = fg_cursor_u16(&cursor);
    header.size = fg_cursor_u64(&cursor);
    fg_cursor_u64(&cursor); /* the offset of the last checkpoint */
    header.chunk.metadata_offset = fg_cursor_u64(&cursor);
    header.chunk.start = fg_cursor_u64(&cursor);
    header.chunk.duration = fg_cursor_u64(&cursor);
    header.chunk.start_ticks = fg_cursor_u64(&cursor);
    header.chunk.ticks_per_second = fg_cursor_u64(&cursor);
    header.state = fg_cursor_u8(&cursor);
    fg_cursor_u8(&cursor);
    header.flags = fg_cursor_u16(&cursor);
    return header;
}

static bool check_version(const struct header *header, struct fg_error *error)
{
    if (header->major == 1 || header->major == 2)
        return true;
    return fg_fail(error, "it is a JFR file of version %u.%u, %s; record with JDK 11 or later",
                   header->major, header->minor,
                   header->major ? "and fgraph reads 1 and 2" : "as Oracle's JDK 7 and 8 write");
}

static bool check_header(const struct header *header, uint64_t offset, struct fg_error *error)
{
    const struct fg_jfr_chunk *chunk = &header->chunk;
    if (chunk->metadata_offset < HEADER_SIZE || chunk->metadata_offset >= header->size ||
        !chunk->ticks_per_second || chunk->start > MAX_TIME || chunk->duration > MAX_TIME)
        return fg_fail(error, "the JFR chunk at byte %" PRIu64 " has a damaged header", offset);
    if (header->size > MAX_CHUNK_SIZE)
        return fg_fail(error,
                       "a JFR chunk of %s is over the limit of %s; record with a lower "
                       "maxchunksize, or async-profiler's --chunksize",
                       fg_number_bytes((double)header->size).text,
                       fg_number_bytes(MAX_CHUNK_SIZE).text);
    return header->flags & HAS_COMPRESSED_INTEGERS ||
           fg_fail(error, "it is a JFR file with uncompressed integers, which no JDK writes");
}

/* Moves on to the next chunk's magic, or to the end. */
static bool find_magic(struct fg_jfr_file *file, struct fg_error *error)
{
    for (const char *magic = NULL; !magic;) {
        struct fg_text bytes;
        if (!fg_stream_peek(file->stream, SEARCH_SIZE, &bytes, error))
            return false;
        if (!bytes.length)
            break;
        magic = memmem(bytes.data, bytes.length, MAGIC, sizeof MAGIC);
        size_t overlap = bytes.length < SEARCH_SIZE ? 0 : sizeof MAGIC;
        size_t skipped = magic ? (size_t)(magic - bytes.data) : bytes.length - overlap;
        fg_stream_drop(file->stream, skipped);
        file->offset += skipped;
        file->skipped_bytes += skipped;
    }
    return true;
}

/* From JDK 14 on, the JVM flushes a chunk once a second. A flush ends with a checkpoint whose last
 * bytes are the header as it was then, so a chunk that is cut can be read up to there. */
static struct fg_jfr_chunk up_to_last_flush(struct fg_jfr_chunk cut)
{
    struct fg_jfr_chunk flushed = {0};
    struct fg_cursor events = fg_jfr_events_of(&cut);
    for (struct fg_jfr_event event; fg_jfr_next_event(&events, &event);) {
        if (event.type_id != FG_JFR_CHECKPOINT_EVENT || fg_cursor_left(&event.body) < HEADER_SIZE)
            continue;
        struct fg_text tail = {events.at - HEADER_SIZE, HEADER_SIZE};
        struct header header = parse_header(tail);
        struct fg_error ignored;
        if (fg_jfr_has_magic(tail) && header.size == (size_t)(events.at - cut.bytes.data) &&
            check_header(&header, 0, &ignored)) {
            flushed = header.chunk;
            flushed.bytes = fg_text_before(cut.bytes, events.at);
        }
    }
    return flushed;
}

/* Takes what follows a magic. The chunk stays empty if none of that can be read. */
static bool take_chunk(struct fg_jfr_file *file, struct fg_text start, struct fg_jfr_chunk *chunk,
                       struct fg_error *error)
{
    struct header header = parse_header(start);
    file->size = start.length;
    if (start.length < HEADER_SIZE) {
        file->is_cut = true;
        return true;
    }
    if (!check_version(&header, error))
        return false;
    file->is_unfinished |= header.state || !header.chunk.metadata_offset;
    if (!header.chunk.metadata_offset)
        return true;
    *chunk = header.chunk;
    if (!check_header(&header, file->offset, error) ||
        !fg_stream_peek(file->stream, (size_t)header.size, &chunk->bytes, error))
        return false;
    file->size = chunk->bytes.length;
    if (chunk->bytes.length < header.size) {
        file->is_cut = true;
        *chunk = up_to_last_flush(*chunk);
    }
    return true;
}

bool fg_jfr_next_chunk(struct fg_jfr_file *file, struct fg_jfr_chunk *chunk, struct fg_error *error)
{
    *chunk = (struct fg_jfr_chunk){0};
    while (!chunk->bytes.length) {
        fg_stream_drop(file->stream, file->size);
        file->offset += file->size;
        file->size = 0;
        struct fg_text start;
        if (!find_magic(file, error) || !fg_stream_peek(file->stream, HEADER_SIZE, &start, error))
            return false;
        if (!start.length)
            break;
        if (!take_chunk(file, start, chunk, error))
            return false;
        file->skipped_bytes += file->size - chunk->bytes.length;
    }
    file->chunks += chunk->bytes.length > 0;
    return true;
}

struct fg_cursor fg_jfr_events_of(const struct fg_jfr_chunk *chunk)
{
    struct fg_cursor events = fg_cursor_over(chunk->bytes, false);
    fg_cursor_bytes(&events, HEADER_SIZE);
    return events;
}

/* An event starts with its size, which counts itself. */
bool fg_jfr_next_event(struct fg_cursor *events, struct fg_jfr_event *event)
{
    if (events->overrun || !fg_cursor_left(events))
        return false;
    struct fg_cursor start = *events;
    event->body = fg_cursor_over(fg_cursor_bytes(events, fg_jfr_take_number(&start)), false);
    fg_jfr_take_number(&event->body);
    event->type_id = fg_jfr_take_number(&event->body);
    events->overrun |= event->body.overrun;
    return !events->overrun;
}

uint64_t fg_jfr_length_of(const struct fg_jfr_chunk *chunk, int64_t ticks)
{
    double length = (double)ticks / ((double)chunk->ticks_per_second / (double)FG_SECOND);
    return length <= 0 ? 0 : length < (double)MAX_TIME ? (uint64_t)length : MAX_TIME;
}

/* An event can begin before the chunk in which it ends. */
uint64_t fg_jfr_time_of(const struct fg_jfr_chunk *chunk, int64_t ticks)
{
    uint64_t before = fg_jfr_length_of(chunk, (int64_t)(chunk->start_ticks - (uint64_t)ticks));
    uint64_t after = fg_jfr_length_of(chunk, (int64_t)((uint64_t)ticks - chunk->start_ticks));
    return FG_MIN(chunk->start - FG_MIN(before, chunk->start) + after, MAX_TIME);
}
