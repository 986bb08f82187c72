#include "base/gunzip.h"

#include "base/memory.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { BLOCK_SIZE = 64 * 1024, GZIP_WINDOW_BITS = MAX_WBITS + 16, MAGIC_SIZE = 2 };

/* Reads once, and adds to `*count`. */
static bool read_some(struct fg_gunzip *source, void *bytes, size_t size, size_t *count,
                      struct fg_error *error)
{
    ssize_t length = read(source->descriptor, bytes, size);
    if (length < 0)
        return fg_fail(error, "cannot read it: %s", strerror(errno));
    source->is_drained = !length;
    source->stored += (size_t)length;
    *count += (size_t)length;
    return true;
}

/* Gives zlib at least `wanted` bytes of input, or all that are left. */
static bool fill(struct fg_gunzip *source, size_t wanted, struct fg_error *error)
{
    z_stream *zlib = &source->zlib;
    size_t count = zlib->avail_in;
    if (count >= wanted)
        return true;
    zlib->next_in = memmove(source->block, zlib->next_in, count);
    while (count < wanted && !source->is_drained) {
        if (!read_some(source, source->block + count, BLOCK_SIZE - count, &count, error))
            return false;
    }
    zlib->avail_in = (uInt)count;
    return true;
}

static bool is_at_magic(const z_stream *zlib)
{
    return zlib->avail_in >= MAGIC_SIZE && !memcmp(zlib->next_in, "\x1f\x8b", MAGIC_SIZE);
}

static bool start(struct fg_gunzip *source, struct fg_error *error)
{
    source->has_started = true;
    source->zlib.next_in = source->block = FG_NEW(Bytef, BLOCK_SIZE);
    if (!fill(source, MAGIC_SIZE, error))
        return false;
    source->is_gzipped = is_at_magic(&source->zlib);
    if (source->is_gzipped && inflateInit2(&source->zlib, GZIP_WINDOW_BITS) != Z_OK)
        fg_memory_exhausted();
    return true;
}

static bool copy_some(struct fg_gunzip *source, char *bytes, size_t size, size_t *count,
                      struct fg_error *error)
{
    z_stream *zlib = &source->zlib;
    size_t length = FG_MIN(size, zlib->avail_in);
    memcpy(bytes, zlib->next_in, length);
    zlib->next_in += length;
    zlib->avail_in -= (uInt)length;
    *count += length;
    source->has_ended = !length && source->is_drained;
    return length || source->has_ended || read_some(source, bytes, size, count, error);
}

/* A file may be several gzip members. Other data after a member is ignored, as gzip does. */
static bool inflate_some(struct fg_gunzip *source, char *bytes, size_t size, size_t *count,
                         struct fg_error *error)
{
    z_stream *zlib = &source->zlib;
    if (!fill(source, 1, error))
        return false;
    zlib->next_out = (Bytef *)bytes;
    zlib->avail_out = (uInt)FG_MIN(size, UINT32_MAX);
    int status = inflate(zlib, Z_NO_FLUSH);
    *count += (size_t)((char *)zlib->next_out - bytes);
    if (status == Z_MEM_ERROR)
        fg_memory_exhausted();
    if (status != Z_STREAM_END)
        return status == Z_OK || fg_fail(error, "its gzip data is %s; copy or compress it again",
                                         status == Z_BUF_ERROR ? "cut short" : "damaged");
    inflateReset(zlib);
    if (!fill(source, MAGIC_SIZE, error))
        return false;
    source->has_ended = !is_at_magic(zlib);
    return true;
}

bool fg_gunzip_read(struct fg_gunzip *source, char *bytes, size_t size, size_t *count,
                    struct fg_error *error)
{
    *count = 0;
    bool is_well = source->has_started || start(source, error);
    while (is_well && *count < size && !source->has_ended)
        is_well = (source->is_gzipped ? inflate_some : copy_some)(source, bytes + *count,
                                                                  size - *count, count, error);
    return is_well;
}

void fg_gunzip_free(struct fg_gunzip *source)
{
    if (source->is_gzipped)
        inflateEnd(&source->zlib);
    free(source->block);
}
