#include "runtime/v8/heap.h"

/* In the instance type of a string. */
enum { SEQUENTIAL = 0, CONS = 1, EXTERNAL = 2, SLICED = 3, THIN = 5, REPRESENTATION = 7 };
enum { ONE_BYTE = 8, UNCACHED = 0x10, FIRST_NONSTRING = 0x80 };

enum { LENGTH = 12, FIRST = 16, SECOND = 24, MAX_INDIRECTIONS = 4, MAX_PIECES = 32 };

unsigned fg_v8_type_of(struct fg_v8 *v8, uint64_t object)
{
    uint64_t map = fg_v8_field(v8, object, 0);
    bool is_map =
        (uint16_t)fg_v8_field(v8, fg_v8_field(v8, map, 0), FG_V8_MAP_TYPE) == v8->at->types.map;
    return is_map ? (uint16_t)fg_v8_field(v8, map, FG_V8_MAP_TYPE) : FG_V8_NO_TYPE;
}

bool fg_v8_is_string(struct fg_v8 *v8, uint64_t object)
{
    return fg_v8_type_of(v8, object) < FIRST_NONSTRING;
}

uint32_t fg_v8_string_length(struct fg_v8 *v8, uint64_t string)
{
    return fg_remote_u32(v8->memory, string - 1 + LENGTH);
}

/* A flattened concatenation has it all in its first part. */
bool fg_v8_find_characters(struct fg_v8 *v8, uint64_t string, struct fg_v8_characters *characters)
{
    uint32_t count = fg_v8_string_length(v8, string);
    for (uint64_t i = 0, skipped = 0; i < MAX_INDIRECTIONS; i++) {
        unsigned type = fg_v8_type_of(v8, string), representation = type & REPRESENTATION;
        if (type >= FIRST_NONSTRING || fg_v8_string_length(v8, string) < skipped + count)
            return false;
        if (representation == SEQUENTIAL || representation == EXTERNAL) {
            uint32_t width = type & ONE_BYTE ? 1 : 2;
            bool is_external = representation == EXTERNAL;
            uint64_t start = is_external ? fg_v8_field(v8, string, SECOND) : string - 1 + FIRST;
            *characters = (struct fg_v8_characters){start + skipped * width, count, width};
            return !(is_external && type & UNCACHED);
        }
        skipped += representation == SLICED ? fg_v8_field(v8, string, SECOND) >> 32 : 0;
        string = fg_v8_field(v8, string, FIRST);
    }
    return false;
}

bool fg_v8_add_string(struct fg_v8 *v8, uint64_t string, struct fg_buffer *text)
{
    uint64_t pending[MAX_PIECES + 1] = {string};
    size_t count = 1, start = text->count;
    for (size_t pieces = 0; count && pieces < MAX_PIECES; pieces++) {
        uint64_t piece = pending[--count];
        struct fg_v8_characters characters;
        if (!fg_v8_is_string(v8, piece) ||
            text->count - start + fg_v8_string_length(v8, piece) > FG_MAX_NAME_LENGTH)
            return false;
        if ((fg_v8_type_of(v8, piece) & REPRESENTATION) == CONS) {
            pending[count++] = fg_v8_field(v8, piece, SECOND);
            pending[count++] = fg_v8_field(v8, piece, FIRST);
        } else if (!fg_v8_find_characters(v8, piece, &characters) ||
                   !fg_remote_add_characters(v8->memory, characters.address, characters.count,
                                             characters.width, text)) {
            return false;
        }
    }
    return !count;
}
