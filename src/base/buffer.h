/* buffer.h: a growable byte buffer. A zeroed buffer is empty. */
#ifndef FG_BUFFER_H
#define FG_BUFFER_H

#include "base/text.h"
#include "base/vector.h"

struct fg_buffer {
    char *items;
    size_t count, capacity;
};

static inline void fg_buffer_add_bytes(struct fg_buffer *buffer, const void *bytes, size_t length)
{
    if (!length)
        return;
    fg_vector_reserve(buffer, buffer->count + length);
    memcpy(buffer->items + buffer->count, bytes, length);
    buffer->count += length;
}

static inline void fg_buffer_add(struct fg_buffer *buffer, struct fg_text text)
{
    fg_buffer_add_bytes(buffer, text.data, text.length);
}

static inline void fg_buffer_add_varint(struct fg_buffer *buffer, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        fg_vector_push(buffer, (char)(value | 0x80));
    fg_vector_push(buffer, (char)value);
}

static inline struct fg_text fg_buffer_text(const struct fg_buffer *buffer)
{
    return (struct fg_text){buffer->items ? buffer->items : "", buffer->count};
}

void fg_buffer_printf(struct fg_buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Adds a code point, which is at most U+10FFFF, as UTF-8. */
void fg_buffer_add_character(struct fg_buffer *buffer, uint32_t code);

/* Adds the text as UTF-8 that is safe in XML and on a terminal: each control character, and each
 * byte that is no part of a character, becomes U+FFFD. */
void fg_buffer_add_printable(struct fg_buffer *buffer, struct fg_text text);

/* Appends the text's words, from any number of lines, separated by single spaces. */
void fg_buffer_add_words(struct fg_buffer *buffer, struct fg_text text);

/* The contents as a C string, valid until the buffer next changes. */
const char *fg_buffer_string(struct fg_buffer *buffer);

void fg_buffer_free(struct fg_buffer *buffer);

#endif
