/* stream.h: the bytes of a file or a pipe, decompressed if they are gzipped. */
#ifndef FG_BASE_STREAM_H
#define FG_BASE_STREAM_H

#include "base/error.h"
#include "base/text.h"

struct fg_stream;

/* Called periodically with the number of bytes read. `size` is 0 for a pipe. */
typedef void fg_progress(uint64_t done, uint64_t size);

/* "-" is standard input. `progress` may be NULL. */
struct fg_stream *fg_stream_open(const char *path, fg_progress *progress, struct fg_error *error);
void fg_stream_close(struct fg_stream *stream);

/* When a regular file was last written, in nanoseconds since 1970; or else 0. */
uint64_t fg_stream_modified(const struct fg_stream *stream);

/* The size of the file before it is decompressed. For a pipe, it is estimated from the part
 * read so far. */
uint64_t fg_stream_stored_size(const struct fg_stream *stream);

/* Returns the next `size` bytes, or all that are left, without consuming them. They stay valid
 * until the next peek or read. */
bool fg_stream_peek(struct fg_stream *stream, size_t size, struct fg_text *bytes,
                    struct fg_error *error);

/* Consumes bytes that were peeked at. */
void fg_stream_drop(struct fg_stream *stream, size_t size);

/* Reads fewer than `size` bytes only at the end of the input. */
bool fg_stream_read(struct fg_stream *stream, void *bytes, size_t size, size_t *count,
                    struct fg_error *error);

/* Bytes of a file that were passed over. */
struct fg_stream_span {
    uint64_t offset;
    size_t size;
};

/* Passes over the next bytes, so that another thread can read them meanwhile. It does that only
 * within a plain file, and otherwise returns an empty span. */
struct fg_stream_span fg_stream_defer(struct fg_stream *stream, size_t size);

/* Any number of threads may call this at once. */
bool fg_stream_read_span(const struct fg_stream *stream, struct fg_stream_span span, void *bytes,
                         struct fg_error *error);

/* Random access: returns up to `size` bytes at `offset`. A pipe or a gzipped file is first copied
 * to a temporary file, so the first call must come before any byte is consumed. */
bool fg_stream_peek_at(struct fg_stream *stream, uint64_t offset, size_t size,
                       struct fg_text *bytes, struct fg_error *error);

#endif
