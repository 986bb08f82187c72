#include "base/base64.h"

#include <netinet/in.h>
#include <resolv.h>

void fg_base64_encode(struct fg_buffer *text, struct fg_text bytes)
{
    size_t room = (bytes.length + 2) / 3 * 4 + 1;
    fg_vector_reserve(text, text->count + room);
    b64_ntop((const unsigned char *)bytes.data, bytes.length, text->items + text->count, room);
    text->count += room - 1;
}

bool fg_base64_decode(struct fg_buffer *bytes, const char *text)
{
    size_t room = strlen(text) / 4 * 3 + 3;
    fg_vector_reserve(bytes, bytes->count + room);
    int length = b64_pton(text, (unsigned char *)bytes->items + bytes->count, room);
    bytes->count += (size_t)FG_MAX(length, 0);
    return length >= 0;
}
