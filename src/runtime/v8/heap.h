/* heap.h: one process's V8, and the objects and strings in its heap.
 *
 * A pointer to an object has its lowest bit set. A small integer is in the high half of its word.
 */
#ifndef FG_V8_HEAP_H
#define FG_V8_HEAP_H

#include "runtime/instance.h"
#include "runtime/v8/versions.h"

struct fg_v8 {
    struct fg_runtime_instance *instance;
    struct fg_remote *memory;
    const struct fg_v8_layout *at;
    struct fg_map names;   /* from the hash of a place in the code to its frame's number */
    struct fg_map streams; /* from an address to the instruction stream that it was last in */
    struct fg_map scripts; /* from the hash of a script to where its lines end */
    size_t script_lines;
};

static inline bool fg_v8_is_object(uint64_t word)
{
    return word % 8 == 1 && !(word >> 47);
}

/* These give 0 for what is no object, or cannot be read. */
static inline uint64_t fg_v8_field(struct fg_v8 *v8, uint64_t object, uint64_t offset)
{
    return fg_v8_is_object(object) ? fg_remote_u64(v8->memory, object - 1 + offset) : 0;
}

static inline uint64_t fg_v8_element(struct fg_v8 *v8, uint64_t array, uint64_t index)
{
    return index < fg_v8_field(v8, array, FG_V8_ARRAY_LENGTH) >> 32
               ? fg_v8_field(v8, array, FG_V8_ARRAY_DATA + 8 * index)
               : 0;
}

enum { FG_V8_NO_TYPE = 0x10000 };

unsigned fg_v8_type_of(struct fg_v8 *v8, uint64_t object);
bool fg_v8_is_string(struct fg_v8 *v8, uint64_t object);
uint32_t fg_v8_string_length(struct fg_v8 *v8, uint64_t string);

/* A string in one piece of memory. */
struct fg_v8_characters {
    uint64_t address;
    uint32_t count, width;
};

/* Fails for a string that is a concatenation and has not been flattened. */
bool fg_v8_find_characters(struct fg_v8 *v8, uint64_t string, struct fg_v8_characters *characters);

/* Appends any string of at most FG_MAX_NAME_LENGTH characters as UTF-8. */
bool fg_v8_add_string(struct fg_v8 *v8, uint64_t string, struct fg_buffer *text);

#endif
