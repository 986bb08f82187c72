/* coder.h: one description of a binary layout that serves for both reading and writing.
 *
 * Each fg_code function reads its value from the cursor, or appends it to the buffer. What is
 * written has this machine's byte order. */
#ifndef FG_PERF_CODER_H
#define FG_PERF_CODER_H

#include "base/buffer.h"
#include "base/cursor.h"

/* Exactly one of the two is set. */
struct fg_coder {
    struct fg_cursor *in;
    struct fg_buffer *out;
};

static inline void fg_put_u32(struct fg_buffer *bytes, uint32_t value)
{
    fg_buffer_add_bytes(bytes, &value, sizeof value);
}

static inline void fg_put_u64(struct fg_buffer *bytes, uint64_t value)
{
    fg_buffer_add_bytes(bytes, &value, sizeof value);
}

static inline size_t fg_padded_length(struct fg_text text)
{
    return (text.length + 8) & ~(size_t)7;
}

/* Appends the text, a NUL, and as many more as make a multiple of 8. */
static inline void fg_put_padded(struct fg_buffer *bytes, struct fg_text text)
{
    size_t end = bytes->count + fg_padded_length(text);
    fg_buffer_add(bytes, text);
    fg_vector_extend(bytes, end);
}

/* Appends a string as a perf.data's features have one: padded, after its padded length. */
static inline void fg_put_string(struct fg_buffer *bytes, struct fg_text text)
{
    fg_put_u32(bytes, (uint32_t)fg_padded_length(text));
    fg_put_padded(bytes, text);
}

static inline void fg_code_u64(struct fg_coder coder, uint64_t *value)
{
    if (coder.in)
        *value = fg_cursor_u64(coder.in);
    else
        fg_put_u64(coder.out, *value);
}

static inline void fg_code_u32(struct fg_coder coder, uint32_t *value)
{
    if (coder.in)
        *value = fg_cursor_u32(coder.in);
    else
        fg_put_u32(coder.out, *value);
}

static inline void fg_code_u16(struct fg_coder coder, uint16_t *value)
{
    if (coder.in)
        *value = fg_cursor_u16(coder.in);
    else
        fg_buffer_add_bytes(coder.out, value, sizeof *value);
}

static inline void fg_code_i32(struct fg_coder coder, int32_t *value)
{
    fg_code_u32(coder, (uint32_t *)value);
}

static inline void fg_code_bytes(struct fg_coder coder, void *bytes, size_t size)
{
    if (coder.in)
        fg_cursor_copy(coder.in, bytes, size);
    else
        fg_buffer_add_bytes(coder.out, bytes, size);
}

/* `count` items of `size` bytes each. */
static inline void fg_code_array(struct fg_coder coder, struct fg_cursor *array, uint64_t count,
                                 uint64_t size)
{
    if (coder.in)
        *array = fg_cursor_array(coder.in, count, size);
    else
        fg_buffer_add_bytes(coder.out, array->at, count * size);
}

/* A padded string at the end of a record's body. */
static inline void fg_code_string(struct fg_coder coder, struct fg_text *text)
{
    if (coder.in)
        *text = fg_cursor_string(coder.in);
    else
        fg_put_padded(coder.out, *text);
}

#endif
