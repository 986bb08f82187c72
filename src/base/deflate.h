/* deflate.h: compressing with zlib on several threads. */
#ifndef FG_DEFLATE_H
#define FG_DEFLATE_H

#include "base/buffer.h"

/* Replaces the contents of each buffer by a zlib stream of them, which is the same whatever `jobs`.
 */
void fg_deflate_all(struct fg_buffer *const *buffers, size_t count, unsigned jobs);

#endif
