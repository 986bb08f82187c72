#include "base/buffer.h"

#include <assert.h>
#include <libxml/xmlstring.h>
#include <stdarg.h>
#include <stdio.h>

void fg_buffer_printf(struct fg_buffer *buffer, const char *format, ...)
{
    for (size_t room = 64;;) {
        fg_vector_reserve(buffer, buffer->count + room);
        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf(buffer->items + buffer->count, room, format, arguments);
        va_end(arguments);
        if (length < 0)
            fg_memory_exhausted();
        if ((size_t)length < room) {
            buffer->count += (size_t)length;
            return;
        }
        room = (size_t)length + 1;
    }
}

void fg_buffer_add_character(struct fg_buffer *buffer, uint32_t code)
{
    static const unsigned char leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    assert(code <= 0x10ffff);
    int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    fg_vector_push(buffer, (char)(leads[following] | code >> 6 * following));
    while (following--)
        fg_vector_push(buffer, (char)(0x80 | (code >> 6 * following & 0x3f)));
}

/* Unicode's Bidi_Control characters, which reorder the text around them, and its line breaks. */
static bool moves_text(int code)
{
    return code == 0x61c || code == 0x200e || code == 0x200f ||
           (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

/* The minimum code point for each length rejects overlong forms, which libxml2 decodes. */
static bool is_printable(int code, int length)
{
    switch (length) {
    case 1:
        return code >= 0x20 && code < 0x7f;
    case 2:
        return code >= 0xa0;
    case 3:
        return (code >= 0x800 && code < 0xd800) || (code >= 0xe000 && code < 0xfffe);
    default:
        return code >= 0x10000 && code < 0x110000;
    }
}

void fg_buffer_add_printable(struct fg_buffer *buffer, struct fg_text text)
{
    for (size_t at = 0; at < text.length;) {
        const unsigned char *bytes = (const unsigned char *)text.data + at;
        int length = (int)FG_MIN(text.length - at, 4);
        bool continues = (bytes[0] & 0xc0) == 0x80;
        int code = continues ? -1 : xmlGetUTF8Char(bytes, &length);
        if (is_printable(code, length) && !moves_text(code)) {
            fg_buffer_add_bytes(buffer, bytes, (size_t)length);
            at += (size_t)length;
        } else {
            fg_buffer_add(buffer, FG_TEXT("\xef\xbf\xbd"));
            at++;
        }
    }
}

void fg_buffer_add_words(struct fg_buffer *buffer, struct fg_text text)
{
    while (text.length) {
        struct fg_text line = fg_text_take_until(&text, '\n');
        for (struct fg_text word; (word = fg_text_take_word(&line)).length;)
            fg_buffer_printf(buffer, "%s%.*s", buffer->count ? " " : "", FG_PRINTED(word));
    }
}

const char *fg_buffer_string(struct fg_buffer *buffer)
{
    fg_vector_push(buffer, '\0');
    buffer->count--;
    return buffer->items;
}

void fg_buffer_free(struct fg_buffer *buffer)
{
    free(buffer->items);
    *buffer = (struct fg_buffer){0};
}
