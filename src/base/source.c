#include "base/source.h"

#include "base/buffer.h"
#include "base/number.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { BLOCK_SIZE = 256 * 1024, PIPE_SIZE = 1024 * 1024 };

struct fg_source {
    int descriptor;
    uint64_t size; /* 0 unless it is a regular file */
    uint64_t modified;
    gzFile stream;
    FILE *copy;
    fg_progress *progress;
    struct fg_buffer ahead; /* read from the stream, and from `used` on not yet handed out */
    size_t used;
};

struct fg_source *fg_source_open(const char *path, fg_progress *progress, struct fg_error *error)
{
    int descriptor = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        fg_error_set(error, "cannot open it: %s", strerror(errno));
        return NULL;
    }
    if (S_ISFIFO(status.st_mode))
        fcntl(descriptor, F_SETPIPE_SZ, PIPE_SIZE); /* so that the writer waits less */
    struct fg_source *source = FG_NEW(struct fg_source, 1);
    source->descriptor = descriptor;
    source->size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
    source->modified = source->size ? fg_nanoseconds(status.st_mtim) : 0;
    source->stream = fg_allocated(gzdopen(descriptor, "rb"));
    source->progress = progress;
    return source;
}

uint64_t fg_source_modified(const struct fg_source *source)
{
    return source->modified;
}

void fg_source_close(struct fg_source *source)
{
    if (!source)
        return;
    if (source->copy)
        fclose(source->copy);
    gzclose(source->stream);
    fg_buffer_free(&source->ahead);
    free(source);
}

static bool read_stream(struct fg_source *source, char *bytes, size_t size, size_t *count,
                        struct fg_error *error)
{
    *count = gzfread(bytes, 1, size, source->stream);
    int cause = errno, status;
    gzerror(source->stream, &status);
    if (status == Z_MEM_ERROR)
        fg_memory_exhausted();
    if (status == Z_ERRNO)
        return fg_fail(error, "cannot read it: %s", strerror(cause));
    if (status != Z_OK)
        return fg_fail(error, "its gzip data is %s; copy or compress it again",
                       status == Z_BUF_ERROR ? "cut short" : "damaged");
    if (source->size && *count < size && gzdirect(source->stream) &&
        (uint64_t)gzoffset(source->stream) < source->size)
        return fg_fail(error, "it shrank while it was being read");
    if (source->progress)
        source->progress((uint64_t)(source->size ? gzoffset : gztell)(source->stream),
                         source->size);
    return true;
}

bool fg_source_peek(struct fg_source *source, size_t size, struct fg_text *bytes,
                    struct fg_error *error)
{
    struct fg_buffer *ahead = &source->ahead;
    while (ahead->count - source->used < size && !gzeof(source->stream)) {
        if (source->used) {
            ahead->count -= source->used;
            memmove(ahead->items, ahead->items + source->used, ahead->count);
            source->used = 0;
        }
        size_t count;
        fg_vector_reserve(ahead, ahead->count + BLOCK_SIZE);
        if (!read_stream(source, ahead->items + ahead->count, BLOCK_SIZE, &count, error))
            return false;
        ahead->count += count;
    }
    bytes->data = fg_buffer_text(ahead).data + source->used;
    bytes->length = FG_MIN(size, ahead->count - source->used);
    return true;
}

void fg_source_drop(struct fg_source *source, size_t size)
{
    source->used += size;
}

bool fg_source_read(struct fg_source *source, void *bytes, size_t size, size_t *count,
                    struct fg_error *error)
{
    size_t buffered = FG_MIN(size, source->ahead.count - source->used);
    if (buffered)
        memcpy(bytes, source->ahead.items + source->used, buffered);
    source->used += buffered;
    if (!read_stream(source, (char *)bytes + buffered, size - buffered, count, error))
        return false;
    *count += buffered;
    return true;
}

static bool copy_to_file(struct fg_source *source, struct fg_error *error)
{
    source->copy = tmpfile();
    source->size = 0;
    for (struct fg_text bytes; source->copy; fg_source_drop(source, bytes.length)) {
        if (!fg_source_peek(source, BLOCK_SIZE, &bytes, error))
            return false;
        if (fwrite(bytes.data, 1, bytes.length, source->copy) < bytes.length ||
            fflush(source->copy) != 0)
            break;
        if (!bytes.length) {
            source->descriptor = fileno(source->copy);
            source->size = (uint64_t)ftello(source->copy);
            return true;
        }
    }
    return fg_fail(error, "cannot make a temporary copy of it: %s; give fgraph the plain file",
                   strerror(errno));
}

bool fg_source_peek_at(struct fg_source *source, uint64_t offset, size_t size,
                       struct fg_text *bytes, struct fg_error *error)
{
    bool seekable = source->copy || (source->size && gzdirect(source->stream));
    if (!seekable && !copy_to_file(source, error))
        return false;
    size = offset < source->size ? (size_t)FG_MIN(size, source->size - offset) : 0;
    fg_vector_reserve(&source->ahead, size + 1);
    ssize_t count = size ? pread(source->descriptor, source->ahead.items, size, (off_t)offset) : 0;
    if (count < 0)
        return fg_fail(error, "cannot read it: %s", strerror(errno));
    if ((size_t)count < size)
        return fg_fail(error, "it shrank while it was being read");
    if (source->progress && size)
        source->progress(offset, source->size);
    *bytes = (struct fg_text){source->ahead.items, size};
    return true;
}
