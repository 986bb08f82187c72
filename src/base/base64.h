/* base64.h: bytes as text, without line breaks. */
#ifndef FG_BASE64_H
#define FG_BASE64_H

#include "base/buffer.h"

void fg_base64_encode(struct fg_buffer *text, struct fg_text bytes);

/* Skips white space, and fails on any other byte that is not base64. */
bool fg_base64_decode(struct fg_buffer *bytes, const char *text);

#endif
