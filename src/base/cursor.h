/* cursor.h: the one way to read untrusted binary data.
 *
 * A read past the end yields zeros and sets `overrun`, which stays set. So a parser reads a whole
 * structure and checks once. */
#ifndef FG_CURSOR_H
#define FG_CURSOR_H

#include "base/text.h"

struct fg_cursor {
    const char *at, *end;
    bool swapped; /* the data has the other byte order */
    bool overrun;
};

static inline struct fg_cursor fg_cursor_over(struct fg_text bytes, bool swapped)
{
    return (struct fg_cursor){.at = bytes.data, .end = fg_text_end(bytes), .swapped = swapped};
}

static inline size_t fg_cursor_left(const struct fg_cursor *cursor)
{
    return (size_t)(cursor->end - cursor->at);
}

static inline struct fg_text fg_cursor_bytes(struct fg_cursor *cursor, uint64_t length)
{
    if (length > fg_cursor_left(cursor)) {
        cursor->overrun = true;
        cursor->at = cursor->end;
        length = 0;
    }
    struct fg_text bytes = {cursor->at, (size_t)length};
    if (length) /* A zeroed cursor is empty, and nothing may be added to NULL. */
        cursor->at += length;
    return bytes;
}

/* Takes `count` items of `size` bytes, as a cursor of their own. */
static inline struct fg_cursor fg_cursor_array(struct fg_cursor *cursor, uint64_t count,
                                               uint64_t size)
{
    uint64_t length;
    if (__builtin_mul_overflow(count, size, &length))
        length = UINT64_MAX;
    return fg_cursor_over(fg_cursor_bytes(cursor, length), cursor->swapped);
}

/* Takes `length` bytes and returns those before the first NUL. */
static inline struct fg_text fg_cursor_padded(struct fg_cursor *cursor, uint64_t length)
{
    struct fg_text bytes = fg_cursor_bytes(cursor, length);
    return fg_text_take_until(&bytes, '\0');
}

/* Takes a string and its NUL, or else all that is left. */
static inline struct fg_text fg_cursor_string(struct fg_cursor *cursor)
{
    struct fg_text rest = fg_text_between(cursor->at, cursor->end);
    struct fg_text string = fg_text_take_until(&rest, '\0');
    cursor->at = rest.data;
    return string;
}

static inline void fg_cursor_copy(struct fg_cursor *cursor, void *value, size_t size)
{
    struct fg_text bytes = fg_cursor_bytes(cursor, size);
    if (bytes.length)
        memcpy(value, bytes.data, size);
    else
        memset(value, 0, size);
}

static inline uint8_t fg_cursor_u8(struct fg_cursor *cursor)
{
    uint8_t value;
    fg_cursor_copy(cursor, &value, sizeof value);
    return value;
}

static inline uint16_t fg_cursor_u16(struct fg_cursor *cursor)
{
    uint16_t value;
    fg_cursor_copy(cursor, &value, sizeof value);
    return cursor->swapped ? __builtin_bswap16(value) : value;
}

static inline uint32_t fg_cursor_u32(struct fg_cursor *cursor)
{
    uint32_t value;
    fg_cursor_copy(cursor, &value, sizeof value);
    return cursor->swapped ? __builtin_bswap32(value) : value;
}

static inline uint64_t fg_cursor_u64(struct fg_cursor *cursor)
{
    uint64_t value;
    fg_cursor_copy(cursor, &value, sizeof value);
    return cursor->swapped ? __builtin_bswap64(value) : value;
}

static inline uint64_t fg_cursor_varint(struct fg_cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = fg_cursor_u8(cursor);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    cursor->overrun = true;
    return 0;
}

#endif
