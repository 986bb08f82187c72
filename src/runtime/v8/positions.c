#include "runtime/v8/positions.h"

#include "base/cursor.h"

/* The lowest bit marks a position in V8's own sources. Both fields are stored plus one. */
struct fg_v8_position fg_v8_unpack_position(uint64_t packed)
{
    return (struct fg_v8_position){.offset =
                                       (uint32_t)(packed & 1 ? 0 : packed >> 1 & 0x3fffffff) - 1,
                                   .inlining = (uint32_t)(packed >> 31 & 0xffff) - 1};
}

/* An entry is two differences, in zigzag varints. The sign of the first says only whether a
 * statement starts there. */
struct fg_v8_position fg_v8_position_at(struct fg_text table, uint64_t offset)
{
    struct fg_cursor cursor = fg_cursor_over(table, false);
    uint64_t start = 0, packed = 0;
    while (fg_cursor_left(&cursor) && (start += fg_cursor_varint(&cursor) >> 1) <= offset) {
        uint64_t change = fg_cursor_varint(&cursor);
        packed += change >> 1 ^ -(change & 1);
    }
    return fg_v8_unpack_position(packed);
}
