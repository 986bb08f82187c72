#include "base/deflate.h"

#include "base/parallel.h"

#define ZLIB_CONST
#include <zlib.h>

/* Higher levels take several times as long for a few percent. */
enum { LEVEL = 4, PIECE_SIZE = 256 * 1024, WINDOW_BITS = 15, MEMORY_LEVEL = 8 };

/* Each compressed piece ends on a byte boundary, so the pieces can be concatenated. */
struct piece {
    struct fg_text plain;
    bool is_last;
    uLong checksum;
    struct fg_buffer packed;
};

static void pack_piece(void *pieces, size_t index)
{
    struct piece *piece = (struct piece *)pieces + index;
    z_stream stream = {(const Bytef *)piece->plain.data, (uInt)piece->plain.length};
    piece->checksum = adler32(1, stream.next_in, stream.avail_in);
    if (deflateInit2(&stream, LEVEL, Z_DEFLATED, -WINDOW_BITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) !=
        Z_OK)
        fg_memory_exhausted();
    fg_vector_reserve(&piece->packed, deflateBound(&stream, stream.avail_in) + 16);
    stream.next_out = (Bytef *)piece->packed.items;
    stream.avail_out = (uInt)piece->packed.capacity;
    deflate(&stream, piece->is_last ? Z_FINISH : Z_SYNC_FLUSH);
    piece->packed.count = stream.total_out;
    deflateEnd(&stream);
}

/* Returns the piece after the last that was joined. */
static struct piece *join_pieces(struct fg_buffer *stream, struct piece *piece)
{
    uLong checksum = 1;
    stream->count = 0;
    fg_buffer_add(stream, FG_TEXT("\x78\x5e"));
    do {
        checksum = adler32_combine(checksum, piece->checksum, (z_off_t)piece->plain.length);
        fg_buffer_add(stream, fg_buffer_text(&piece->packed));
        fg_buffer_free(&piece->packed);
    } while (!piece++->is_last);
    for (int shift = 24; shift >= 0; shift -= 8)
        fg_vector_push(stream, (char)(checksum >> shift));
    return piece;
}

void fg_deflate_all(struct fg_buffer *const *buffers, size_t count, unsigned jobs)
{
    FG_VECTOR(struct piece) pieces = {0};
    for (size_t i = 0; i < count; i++) {
        struct fg_text rest = fg_buffer_text(buffers[i]);
        do {
            struct fg_text plain = {rest.data, FG_MIN(rest.length, PIECE_SIZE)};
            rest = fg_text_from(rest, fg_text_end(plain));
            fg_vector_push(&pieces, (struct piece){plain, !rest.length});
        } while (rest.length);
    }
    fg_parallel_run(jobs, pieces.count, pack_piece, pieces.items);
    struct piece *next = pieces.items;
    for (size_t i = 0; i < count; i++)
        next = join_pieces(buffers[i], next);
    free(pieces.items);
}
