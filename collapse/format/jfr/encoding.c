#include "collapse/format/jfr/encoding.h"

/* A string's first byte. */
enum encoding { NULL_STRING, EMPTY_STRING, POOLED, UTF8, UTF16, LATIN1 };

void fg_jfr_skip_string(struct fg_cursor *cursor)
{
    switch (fg_cursor_u8(cursor)) {
    case NULL_STRING:
    case EMPTY_STRING:
        break;
    case POOLED:
        fg_jfr_take_number(cursor);
        break;
    case UTF8:
    case LATIN1:
        fg_cursor_bytes(cursor, fg_jfr_take_count(cursor));
        break;
    case UTF16:
        for (size_t left = fg_jfr_take_count(cursor); left; left--)
            fg_jfr_take_number(cursor);
        break;
    default:
        cursor->overrun = true;
    }
}

static void add_utf16(struct fg_buffer *text, struct fg_cursor *cursor, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        uint32_t code = (uint16_t)fg_jfr_take_number(cursor);
        if (code >> 10 == 0xd800 >> 10 && ++i < length)
            code =
                0x10000 + ((code & 0x3ff) << 10 | (uint32_t)(fg_jfr_take_number(cursor) & 0x3ff));
        fg_buffer_add_character(text, code);
    }
}

bool fg_jfr_add_string(struct fg_buffer *text, struct fg_cursor cursor, uint64_t *key)
{
    uint8_t encoding = fg_cursor_u8(&cursor);
    if (encoding == POOLED) {
        *key = fg_jfr_take_number(&cursor);
        return false;
    }
    size_t length = encoding >= UTF8 ? fg_jfr_take_count(&cursor) : 0;
    length = FG_MIN(length, FG_JFR_MAX_STRING_LENGTH);
    if (encoding == UTF8)
        fg_buffer_add(text, fg_cursor_bytes(&cursor, length));
    else if (encoding == UTF16)
        add_utf16(text, &cursor, length);
    else
        for (; length; length--)
            fg_buffer_add_character(text, fg_cursor_u8(&cursor));
    return true;
}
