/* code_cache.h: the code that a JVM has generated: the interpreter, stubs and compiled methods. */
#ifndef FG_HOTSPOT_CODE_CACHE_H
#define FG_HOTSPOT_CODE_CACHE_H

#include "runtime/hotspot/methods.h"

enum { FG_HOTSPOT_MAX_HEAPS = 4 };

#define FG_HOTSPOT_STUB "stub: " /* starts the name of a frame that is no method */

struct fg_hotspot_code_cache {
    struct fg_hotspot *jvm;
    struct fg_hotspot_heap {
        uint64_t start, end, segment_map;
        unsigned segment_shift;
    } heaps[FG_HOTSPOT_MAX_HEAPS];
    size_t heap_count;
    uint64_t interpreter_start, call_stub_return;
    struct fg_map blob_names; /* from the address of a name to its kind and its frame's number */
};

enum fg_hotspot_blob_kind {
    FG_BLOB_NONE,
    FG_BLOB_METHOD,
    FG_BLOB_NATIVE_METHOD, /* calls a method's C code, or is an intrinsic */
    FG_BLOB_ADAPTER,       /* between interpreted and compiled code */
    FG_BLOB_CONTINUATION,  /* the stubs that resume a virtual thread */
    FG_BLOB_UPCALL,        /* through which C code calls a method handle */
    FG_BLOB_STUB,
};

struct fg_hotspot_blob {
    enum fg_hotspot_blob_kind kind;
    uint64_t address, code;
    uint64_t frame_size;     /* in bytes, with the return address; 0 if it does not say */
    uint64_t frame_complete; /* the address at which its prologue ends */
    uint32_t label;          /* the number of a stub's frame */
};

/* Fails while the JVM has not generated its interpreter. Only `jvm` must be set. */
bool fg_hotspot_open_code_cache(struct fg_hotspot_code_cache *cache);
void fg_hotspot_close_code_cache(struct fg_hotspot_code_cache *cache);

bool fg_hotspot_is_in_interpreter(struct fg_hotspot_code_cache *cache, uint64_t address);

/* Returns NULL for an address outside the code cache. */
const struct fg_hotspot_heap *fg_hotspot_heap_at(const struct fg_hotspot_code_cache *cache,
                                                 uint64_t address);

struct fg_hotspot_blob fg_hotspot_blob_at(struct fg_hotspot_code_cache *cache, uint64_t address);

/* A deoptimized frame returns to a handler, and keeps its real return address in a slot. Returns
 * whether `pc` is that handler, and the slot's offset from the stack pointer. */
bool fg_hotspot_is_deoptimized(struct fg_hotspot *jvm, const struct fg_hotspot_blob *blob,
                               uint64_t pc, uint32_t *slot);

/* A part of a blob is found by a pointer in some versions, and by an offset from `base` in the
 * others. `pointer` and `offset` are from the layout. */
uint64_t fg_hotspot_part_of(struct fg_hotspot *jvm, uint64_t blob, uint64_t pointer, uint64_t base,
                            uint64_t offset);

#endif
