/* remote.h: the memory of a running process, read through a cache.
 *
 * That memory is untrusted, and changes under the reader. A read gives what was there at some time
 * after `not_before`. Shared mappings are never read, since a device may be behind them. */
#ifndef FG_RUNTIME_REMOTE_H
#define FG_RUNTIME_REMOTE_H

#include "base/buffer.h"
#include "symbol/ranges.h"

/* A zeroed cache is empty. Any number of processes can use one. */
struct fg_remote_cache {
    struct fg_remote_block *blocks;
    uint64_t users;
};

struct fg_remote {
    struct fg_remote_cache *cache;
    int32_t pid;
    uint64_t not_before; /* the time of the sample in hand */

    int descriptor; /* -1 until the first read */
    int error;      /* the errno of opening it, or 0 */
    uint64_t serial;
    struct fg_ranges shared;
    uint64_t listed_at;
};

void fg_remote_init(struct fg_remote *memory, struct fg_remote_cache *cache, int32_t pid);
void fg_remote_close(struct fg_remote *memory);
void fg_remote_cache_free(struct fg_remote_cache *cache);

/* Zeroes the bytes if it cannot read them all. */
bool fg_remote_read(struct fg_remote *memory, uint64_t address, void *bytes, size_t size);

/* Replaces the buffer's contents, and empties it on failure. */
bool fg_remote_copy(struct fg_remote *memory, uint64_t address, size_t size,
                    struct fg_buffer *bytes);

/* Reads an unsigned number of up to 8 bytes. These all give 0 on failure. */
static inline uint64_t fg_remote_number(struct fg_remote *memory, uint64_t address, size_t size)
{
    uint64_t value = 0;
    fg_remote_read(memory, address, &value, size);
    return value;
}

static inline uint64_t fg_remote_u64(struct fg_remote *memory, uint64_t address)
{
    return fg_remote_number(memory, address, 8);
}

static inline uint32_t fg_remote_u32(struct fg_remote *memory, uint64_t address)
{
    return (uint32_t)fg_remote_number(memory, address, 4);
}

static inline uint16_t fg_remote_u16(struct fg_remote *memory, uint64_t address)
{
    return (uint16_t)fg_remote_number(memory, address, 2);
}

/* Appends a C string, or as much of it as is readable and within `limit`. */
void fg_remote_add_string(struct fg_remote *memory, uint64_t address, size_t limit,
                          struct fg_buffer *text);

/* Appends `count` characters as UTF-8. They are Latin-1, UTF-16 or UTF-32, by their `width`. */
bool fg_remote_add_characters(struct fg_remote *memory, uint64_t address, size_t count,
                              size_t width, struct fg_buffer *text);

#endif
