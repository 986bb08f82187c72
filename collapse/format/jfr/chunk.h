/* chunk.h: splitting a JFR file into chunks, and a chunk into events.
 *
 * A file is a series of chunks, each of which stands alone. A chunk is a header and a series of
 * events, among which are its metadata and the checkpoints that hold its constants. */
#ifndef FG_JFR_CHUNK_H
#define FG_JFR_CHUNK_H

#include "base/cursor.h"
#include "base/stream.h"

enum { FG_JFR_METADATA_EVENT = 0, FG_JFR_CHECKPOINT_EVENT = 1 };

struct fg_jfr_chunk {
    struct fg_text bytes; /* with the header; empty at the end of the file */
    uint64_t metadata_offset;
    uint64_t start, duration; /* in nanoseconds, the first since 1970 */
    uint64_t start_ticks, ticks_per_second;
};

/* A zeroed file needs only its stream. */
struct fg_jfr_file {
    struct fg_stream *stream;
    uint64_t offset;        /* of the last chunk */
    size_t size;            /* of the last chunk, which is not consumed yet */
    uint64_t chunks;        /* that were read */
    uint64_t skipped_bytes; /* those in no chunk, or in the part of one that cannot be read */
    bool is_cut;            /* it ends within a chunk */
    bool is_unfinished;     /* the JVM was still writing a chunk */
};

bool fg_jfr_has_magic(struct fg_text bytes);

/* The chunk's bytes are valid until the next call. */
bool fg_jfr_next_chunk(struct fg_jfr_file *file, struct fg_jfr_chunk *chunk,
                       struct fg_error *error);

struct fg_jfr_event {
    uint64_t type_id;
    struct fg_cursor body;
};

/* A cursor at the chunk's first event. */
struct fg_cursor fg_jfr_events_of(const struct fg_jfr_chunk *chunk);

/* Returns false at the end, or after setting the cursor's `overrun`. */
bool fg_jfr_next_event(struct fg_cursor *events, struct fg_jfr_event *event);

/* These convert ticks to nanoseconds. A negative length gives 0, and a time counts from 1970. */
uint64_t fg_jfr_length_of(const struct fg_jfr_chunk *chunk, int64_t ticks);
uint64_t fg_jfr_time_of(const struct fg_jfr_chunk *chunk, int64_t ticks);

#endif
