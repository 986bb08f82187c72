/* gunzip.h: reading from a descriptor, and decompressing if the data is gzipped. zlib's gzread does
 * that too, but cannot tell how much of a pipe it has read. */
#ifndef FG_GUNZIP_H
#define FG_GUNZIP_H

#include "base/error.h"

#include <stdint.h>
#include <zlib.h>

/* All but the descriptor starts as 0. */
struct fg_gunzip {
    int descriptor;
    uint64_t stored; /* bytes read from the descriptor */
    bool has_started, is_gzipped, has_ended;
    bool is_drained; /* the descriptor has no more */
    z_stream zlib;
    Bytef *block; /* holds zlib's input */
};

/* Reads fewer than `size` bytes only at the end. */
bool fg_gunzip_read(struct fg_gunzip *source, char *bytes, size_t size, size_t *count,
                    struct fg_error *error);

/* Leaves the descriptor open. */
void fg_gunzip_free(struct fg_gunzip *source);

#endif
