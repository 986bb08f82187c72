#include "base/stream.h"

#include "base/buffer.h"
#include "base/files.h"
#include "base/number.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { BLOCK_SIZE = 256 * 1024, PIPE_SIZE = 1024 * 1024 };

struct fg_stream {
    int descriptor;
    uint64_t size; /* 0 unless it is a regular file */
    uint64_t modified;
    gzFile gzip;
    FILE *copy;
    fg_progress *progress;
    struct fg_buffer ahead; /* read-ahead; the bytes from `used` on are not consumed yet */
    size_t used;
};

struct fg_stream *fg_stream_open(const char *path, fg_progress *progress, struct fg_error *error)
{
    int descriptor = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        fg_error_set(error, "cannot open it: %s", strerror(errno));
        return NULL;
    }
    if (S_ISFIFO(status.st_mode))
        fcntl(descriptor, F_SETPIPE_SZ, PIPE_SIZE); /* so that the writer waits less */
    struct fg_stream *stream = FG_NEW(struct fg_stream, 1);
    stream->descriptor = descriptor;
    stream->size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
    stream->modified = stream->size ? fg_nanoseconds(status.st_mtim) : 0;
    stream->gzip = fg_allocated(gzdopen(descriptor, "rb"));
    stream->progress = progress;
    return stream;
}

uint64_t fg_stream_modified(const struct fg_stream *stream)
{
    return stream->modified;
}

/* zlib cannot tell how much of a gzipped pipe it has read. Real profiles compress far less than
 * this. */
uint64_t fg_stream_stored_size(const struct fg_stream *stream)
{
    enum { ASSUMED_RATIO = 256 };
    uint64_t unpacked = (uint64_t)gztell(stream->gzip);
    return stream->size             ? stream->size
           : gzdirect(stream->gzip) ? unpacked
                                    : unpacked / ASSUMED_RATIO;
}

void fg_stream_close(struct fg_stream *stream)
{
    if (!stream)
        return;
    if (stream->copy)
        fclose(stream->copy);
    gzclose(stream->gzip);
    fg_buffer_free(&stream->ahead);
    free(stream);
}

static bool read_stream(struct fg_stream *stream, char *bytes, size_t size, size_t *count,
                        struct fg_error *error)
{
    *count = gzfread(bytes, 1, size, stream->gzip);
    int cause = errno, status;
    gzerror(stream->gzip, &status);
    if (status == Z_MEM_ERROR)
        fg_memory_exhausted();
    if (status == Z_ERRNO)
        return fg_fail(error, "cannot read it: %s", strerror(cause));
    if (status != Z_OK)
        return fg_fail(error, "its gzip data is %s; copy or compress it again",
                       status == Z_BUF_ERROR ? "cut short" : "damaged");
    if (stream->size && *count < size && gzdirect(stream->gzip) &&
        (uint64_t)gzoffset(stream->gzip) < stream->size)
        return fg_fail(error, "it shrank while it was being read");
    if (stream->progress)
        stream->progress((uint64_t)(stream->size ? gzoffset : gztell)(stream->gzip), stream->size);
    return true;
}

bool fg_stream_peek(struct fg_stream *stream, size_t size, struct fg_text *bytes,
                    struct fg_error *error)
{
    struct fg_buffer *ahead = &stream->ahead;
    while (ahead->count - stream->used < size && !gzeof(stream->gzip)) {
        if (stream->used) {
            ahead->count -= stream->used;
            memmove(ahead->items, ahead->items + stream->used, ahead->count);
            stream->used = 0;
        }
        size_t count;
        fg_vector_reserve(ahead, ahead->count + BLOCK_SIZE);
        if (!read_stream(stream, ahead->items + ahead->count, BLOCK_SIZE, &count, error))
            return false;
        ahead->count += count;
    }
    bytes->data = fg_buffer_text(ahead).data + stream->used;
    bytes->length = FG_MIN(size, ahead->count - stream->used);
    return true;
}

void fg_stream_drop(struct fg_stream *stream, size_t size)
{
    stream->used += size;
}

bool fg_stream_read(struct fg_stream *stream, void *bytes, size_t size, size_t *count,
                    struct fg_error *error)
{
    size_t buffered = FG_MIN(size, stream->ahead.count - stream->used);
    if (buffered)
        memcpy(bytes, stream->ahead.items + stream->used, buffered);
    stream->used += buffered;
    if (!read_stream(stream, (char *)bytes + buffered, size - buffered, count, error))
        return false;
    *count += buffered;
    return true;
}

struct fg_stream_span fg_stream_defer(struct fg_stream *stream, size_t size)
{
    if (!stream->size || !gzdirect(stream->gzip) || stream->used < stream->ahead.count ||
        (uint64_t)gzoffset(stream->gzip) + size > stream->size ||
        gzseek(stream->gzip, (z_off_t)size, SEEK_CUR) < 0)
        return (struct fg_stream_span){0};
    return (struct fg_stream_span){(uint64_t)gzoffset(stream->gzip) - size, size};
}

bool fg_stream_read_span(const struct fg_stream *stream, struct fg_stream_span span, void *bytes,
                         struct fg_error *error)
{
    ssize_t count = span.size ? pread(stream->descriptor, bytes, span.size, (off_t)span.offset) : 0;
    if (count < 0)
        return fg_fail(error, "cannot read it: %s", strerror(errno));
    return (size_t)count == span.size || fg_fail(error, "it shrank while it was being read");
}

static bool copy_to_file(struct fg_stream *stream, struct fg_error *error)
{
    stream->copy = fg_temporary_file();
    stream->size = 0;
    for (struct fg_text bytes; stream->copy; fg_stream_drop(stream, bytes.length)) {
        if (!fg_stream_peek(stream, BLOCK_SIZE, &bytes, error))
            return false;
        if (fwrite(bytes.data, 1, bytes.length, stream->copy) < bytes.length ||
            fflush(stream->copy) != 0)
            break;
        if (!bytes.length) {
            stream->descriptor = fileno(stream->copy);
            stream->size = (uint64_t)ftello(stream->copy);
            return true;
        }
    }
    return fg_fail(error, "cannot make a temporary copy of it: %s; give fgraph the plain file",
                   strerror(errno));
}

bool fg_stream_peek_at(struct fg_stream *stream, uint64_t offset, size_t size,
                       struct fg_text *bytes, struct fg_error *error)
{
    bool seekable = stream->copy || (stream->size && gzdirect(stream->gzip));
    if (!seekable && !copy_to_file(stream, error))
        return false;
    size = offset < stream->size ? (size_t)FG_MIN(size, stream->size - offset) : 0;
    fg_vector_reserve(&stream->ahead, size + 1);
    if (!fg_stream_read_span(stream, (struct fg_stream_span){offset, size}, stream->ahead.items,
                             error))
        return false;
    if (stream->progress && size)
        stream->progress(offset, stream->size);
    *bytes = (struct fg_text){stream->ahead.items, size};
    return true;
}
