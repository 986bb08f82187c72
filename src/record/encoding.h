/* encoding.h: writing numbers and strings as the kernel and perf do, in this machine's byte order.
 */
#ifndef FG_ENCODING_H
#define FG_ENCODING_H

#include "base/buffer.h"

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

/* With a NUL, and as many more as make a multiple of 8. */
static inline void fg_put_padded(struct fg_buffer *bytes, struct fg_text text)
{
    size_t end = bytes->count + fg_padded_length(text);
    fg_buffer_add(bytes, text);
    fg_vector_extend(bytes, end);
}

/* As a perf.data's features have one. */
static inline void fg_put_string(struct fg_buffer *bytes, struct fg_text text)
{
    fg_put_u32(bytes, (uint32_t)fg_padded_length(text));
    fg_put_padded(bytes, text);
}

#endif
