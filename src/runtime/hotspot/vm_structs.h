/* vm_structs.h: the layouts of HotSpot's structures, from the tables that it exports for debuggers.
 */
#ifndef FG_HOTSPOT_VM_STRUCTS_H
#define FG_HOTSPOT_VM_STRUCTS_H

#include "runtime/remote.h"
#include "symbol/elf_file.h"

#define FG_HOTSPOT_ABSENT UINT64_MAX

/* Offsets of fields, sizes of types, and addresses of variables. vm_structs.c gives their names. */
struct fg_hotspot_layout {
    uint64_t major_version, flags, flag_count, code_heaps, interpreter, call_stub_return;
    struct {
        uint64_t name, address, size;
    } flag;
    struct {
        uint64_t data;
    } array;
    struct {
        uint64_t start, end;
    } space;
    struct {
        uint64_t memory, segment_map, segment_shift, is_used, block_size;
    } heap;
    struct {
        uint64_t start, size;
    } queue;
    struct {
        uint64_t name, size, frame_size, frame_complete, code_begin, code_offset, mutable_data,
            relocation_size;
    } blob;
    struct {
        uint64_t method, compile_id, original_pc, deopt_handler, deopt_handler_offset, pcs_offset,
            pcs_end_offset, scopes, scopes_offset, metadata_offset, immutable_data;
    } nmethod;
    struct {
        uint64_t constant_part, pool, name, signature, code_size, flags, size;
    } method;
    struct {
        uint64_t holder, length, source_file, size;
    } pool;
    struct {
        uint64_t name, source_file;
    } class;
    struct {
        uint64_t length, body;
    } symbol;

    /* What the tables do not tell: */
    unsigned excluded_bytes; /* how many low byte values its compressed numbers leave unused */
    unsigned frame_complete_size;
    unsigned symbol_hash; /* the offset of 16 random bits */
};

enum fg_hotspot_status { FG_HOTSPOT_STARTING, FG_HOTSPOT_READY, FG_HOTSPOT_UNSUPPORTED };

/* Reads the tables of the libjvm that is loaded with this bias. `major` is 0 if they do not tell.
 */
enum fg_hotspot_status fg_hotspot_read_layout(struct fg_remote *memory,
                                              const struct fg_elf_file *file, uint64_t bias,
                                              struct fg_hotspot_layout *layout, unsigned *major);

/* Whether a boolean -XX option is on. */
bool fg_hotspot_has_flag(struct fg_remote *memory, const struct fg_hotspot_layout *layout,
                         const char *name);

#endif
