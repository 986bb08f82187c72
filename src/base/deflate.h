/* deflate.h: compressing with zlib on several threads. */
#ifndef FG_DEFLATE_H
#define FG_DEFLATE_H

#include "base/buffer.h"

/* Compresses each buffer in place into a zlib stream. The bytes do not depend on `jobs`. */
void fg_deflate_all(struct fg_buffer *const *buffers, size_t count, unsigned jobs);

#endif
