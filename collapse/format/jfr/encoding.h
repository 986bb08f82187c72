/* encoding.h: JFR's numbers and strings. Bad data sets the cursor's `overrun`. */
#ifndef FG_JFR_ENCODING_H
#define FG_JFR_ENCODING_H

#include "base/buffer.h"
#include "base/cursor.h"

/* Longer strings are cut, so that many uses of one cannot take much memory. */
enum { FG_JFR_MAX_STRING_LENGTH = 1024 };

/* Every integer wider than a byte is LEB128, except that a ninth byte has eight bits. */
static inline uint64_t fg_jfr_take_number(struct fg_cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 56; shift += 7) {
        uint8_t byte = fg_cursor_u8(cursor);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    return value | (uint64_t)fg_cursor_u8(cursor) << 56;
}

/* Takes the number of items that follow, each of at least a byte. */
static inline size_t fg_jfr_take_count(struct fg_cursor *cursor)
{
    uint64_t count = fg_jfr_take_number(cursor);
    cursor->overrun |= count > fg_cursor_left(cursor);
    return cursor->overrun ? 0 : (size_t)count;
}

void fg_jfr_skip_string(struct fg_cursor *cursor);

/* Appends the string at the cursor, as UTF-8. If it is in the constant pool instead, returns false
 * and sets `key`. */
bool fg_jfr_add_string(struct fg_buffer *text, struct fg_cursor cursor, uint64_t *key);

#endif
