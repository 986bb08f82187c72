/* versions.h: the layouts of V8's objects, by version. */
#ifndef FG_V8_VERSIONS_H
#define FG_V8_VERSIONS_H

#include "symbol/elf_file.h"

/* These offsets are the same in all versions. */
enum {
    FG_V8_MAP_TYPE = 12,
    FG_V8_ARRAY_LENGTH = 8,
    FG_V8_ARRAY_DATA = 16,
};

/* Offsets of fields, and indexes in arrays. */
struct fg_v8_layout {
    unsigned major, minor;
    uint8_t function_shared;
    uint8_t baseline_kind; /* of code; the later kinds are optimized */
    struct {
        uint8_t name_or_scope, script;
    } shared;
    struct {
        uint8_t first_local; /* an index */
        uint8_t position;    /* the index of the start position, or 0 if it follows the names */
    } scope;
    struct {
        uint8_t code;         /* or 0 where the Code object itself holds the instructions */
        uint8_t instructions; /* the size of the header */
    } stream;
    struct {
        uint8_t deoptimization, positions, flags, size;
    } code;
    struct {
        uint8_t literals, id, shared, inlinings; /* indexes */
    } deoptimization;

    /* Instance types, which the file states itself. One that it lacks is 0. */
    struct {
        uint16_t map, function, shared, shared_wrapper, scope, script, debug_info, code, stream;
        uint16_t wasm_export;
    } types;
};

/* Returns false for a V8 whose layout is not known, and says which it is. */
bool fg_v8_find_layout(const struct fg_elf_file *file, struct fg_v8_layout *layout,
                       struct fg_buffer *description);

#endif
