/* positions.h: V8's tables from offsets in optimized code to positions in its source. */
#ifndef FG_V8_POSITIONS_H
#define FG_V8_POSITIONS_H

#include "base/text.h"

/* Either field is UINT32_MAX where there is none. */
struct fg_v8_position {
    uint32_t offset;   /* in the script */
    uint32_t inlining; /* which inlined call it is in */
};

struct fg_v8_position fg_v8_unpack_position(uint64_t packed);

/* Returns the position of the instruction that holds the offset. */
struct fg_v8_position fg_v8_position_at(struct fg_text table, uint64_t offset);

#endif
