#include "base/stream.h"

#include "base/buffer.h"
#include "base/gunzip.h"
#include "base/number.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_SIZE = 256 * 1024, PIPE_SIZE = 1024 * 1024 };

struct fg_stream {
    int descriptor;
    uint64_t size; /* 0 unless it is a regular file */
    uint64_t modified;
    struct fg_gunzip source;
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
    stream->source.descriptor = descriptor;
    stream->progress = progress;
    return stream;
}

uint64_t fg_stream_modified(const struct fg_stream *stream)
{
    return stream->modified;
}

uint64_t fg_stream_stored_size(const struct fg_stream *stream)
{
    return FG_MAX(stream->size, stream->source.stored);
}

void fg_stream_close(struct fg_stream *stream)
{
    if (!stream)
        return;
    if (stream->copy)
        fclose(stream->copy);
    close(stream->source.descriptor);
    fg_gunzip_free(&stream->source);
    fg_buffer_free(&stream->ahead);
    free(stream);
}

static bool read_stream(struct fg_stream *stream, char *bytes, size_t size, size_t *count,
                        struct fg_error *error)
{
    struct fg_gunzip *source = &stream->source;
    if (!fg_gunzip_read(source, bytes, size, count, error))
        return false;
    if (*count < size && !source->is_gzipped && source->stored < stream->size)
        return fg_fail(error, "it shrank while it was being read");
    if (stream->progress)
        stream->progress(source->stored, stream->size);
    return true;
}

bool fg_stream_peek(struct fg_stream *stream, size_t size, struct fg_text *bytes,
                    struct fg_error *error)
{
    struct fg_buffer *ahead = &stream->ahead;
    while (ahead->count - stream->used < size && !stream->source.has_ended) {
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

static bool copy_to_file(struct fg_stream *stream, struct fg_error *error)
{
    stream->copy = tmpfile();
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
    if (!stream->source.has_started && !fg_stream_peek(stream, 1, bytes, error))
        return false;
    bool seekable = stream->copy || (stream->size && !stream->source.is_gzipped);
    if (!seekable && !copy_to_file(stream, error))
        return false;
    size = offset < stream->size ? (size_t)FG_MIN(size, stream->size - offset) : 0;
    fg_vector_reserve(&stream->ahead, size + 1);
    ssize_t count = size ? pread(stream->descriptor, stream->ahead.items, size, (off_t)offset) : 0;
    if (count < 0)
        return fg_fail(error, "cannot read it: %s", strerror(errno));
    if ((size_t)count < size)
        return fg_fail(error, "it shrank while it was being read");
    if (stream->progress && size)
        stream->progress(offset, stream->size);
    *bytes = (struct fg_text){stream->ahead.items, size};
    return true;
}
