#include "runtime/hotspot/code_cache.h"

#include "runtime/hotspot/encodings.h"

enum {
    MAX_SEGMENT_HOPS = 1024,
    FREE_SEGMENT = 0xff,
    MAX_FRAME_WORDS = 1 << 16,
    MAX_INLINING_DEPTH = 128,
    PC_DESC_SIZE = 16, /* which starts with the offsets of a pc and of its scope */
};

bool fg_hotspot_open_code_cache(struct fg_hotspot_code_cache *cache)
{
    struct fg_remote *memory = cache->jvm->memory;
    const struct fg_hotspot_layout *at = &cache->jvm->at;
    uint64_t array = fg_remote_u64(memory, at->code_heaps);
    uint64_t heaps = fg_remote_u64(memory, array + at->array.data);
    cache->heap_count = FG_MIN(fg_remote_u32(memory, array), FG_HOTSPOT_MAX_HEAPS);
    for (size_t i = 0; i < cache->heap_count; i++) {
        uint64_t heap = fg_remote_u64(memory, heaps + 8 * i);
        cache->heaps[i] = (struct fg_hotspot_heap){
            .start = fg_remote_u64(memory, heap + at->heap.memory + at->space.start),
            .end = fg_remote_u64(memory, heap + at->heap.memory + at->space.end),
            .segment_map = fg_remote_u64(memory, heap + at->heap.segment_map + at->space.start),
            .segment_shift = fg_remote_u32(memory, heap + at->heap.segment_shift) % 32};
    }
    uint64_t queue = fg_remote_u64(memory, at->interpreter);
    cache->interpreter_start = fg_remote_u64(memory, queue + at->queue.start);
    cache->call_stub_return = fg_remote_u64(memory, at->call_stub_return);
    return cache->heap_count && cache->interpreter_start && cache->call_stub_return;
}

void fg_hotspot_close_code_cache(struct fg_hotspot_code_cache *cache)
{
    fg_map_free(&cache->blob_names);
}

/* The interpreter gives back the space that it did not fill, so its size is read each time. */
bool fg_hotspot_is_in_interpreter(struct fg_hotspot_code_cache *cache, uint64_t address)
{
    struct fg_remote *memory = cache->jvm->memory;
    uint64_t queue = fg_remote_u64(memory, cache->jvm->at.interpreter);
    return address - cache->interpreter_start <
           fg_remote_u32(memory, queue + cache->jvm->at.queue.size);
}

const struct fg_hotspot_heap *fg_hotspot_heap_at(const struct fg_hotspot_code_cache *cache,
                                                 uint64_t address)
{
    for (size_t i = 0; i < cache->heap_count; i++) {
        if (address >= cache->heaps[i].start && address < cache->heaps[i].end)
            return &cache->heaps[i];
    }
    return NULL;
}

/* The map has a byte for each segment: how far to go back towards the start of its block. */
static uint64_t find_blob(struct fg_hotspot *jvm, const struct fg_hotspot_heap *heap,
                          uint64_t address)
{
    uint64_t segment = (address - heap->start) >> heap->segment_shift, back = 1;
    for (size_t hops = 0; back; hops++, segment -= back) {
        back = fg_remote_number(jvm->memory, heap->segment_map + segment, 1);
        if (back == FREE_SEGMENT || back > segment || hops == MAX_SEGMENT_HOPS)
            return 0;
    }
    uint64_t block = heap->start + (segment << heap->segment_shift);
    uint64_t blob = block + jvm->at.heap.block_size;
    return fg_remote_number(jvm->memory, block + jvm->at.heap.is_used, 1) &&
                   address - blob < fg_remote_u32(jvm->memory, blob + jvm->at.blob.size)
               ? blob
               : 0;
}

static enum fg_hotspot_blob_kind kind_named(struct fg_text name)
{
    return !name.length                          ? FG_BLOB_NONE
           : fg_text_is(name, "nmethod")         ? FG_BLOB_METHOD
           : fg_text_is(name, "native nmethod")  ? FG_BLOB_NATIVE_METHOD
           : fg_text_find(name, "adapters")      ? FG_BLOB_ADAPTER
           : fg_text_starts(name, "upcall_stub") ? FG_BLOB_UPCALL
           : fg_text_find(name, "continuation")  ? FG_BLOB_CONTINUATION
                                                 : FG_BLOB_STUB;
}

static void classify(struct fg_hotspot_code_cache *cache, struct fg_hotspot_blob *blob)
{
    struct fg_hotspot *jvm = cache->jvm;
    uint64_t name = fg_remote_u64(jvm->memory, blob->address + jvm->at.blob.name);
    uint64_t *known = fg_cache_at(&cache->blob_names, name);
    if (!*known) {
        struct fg_buffer label = {0};
        fg_remote_add_string(jvm->memory, name, FG_MAX_NAME_LENGTH, &label);
        enum fg_hotspot_blob_kind kind = kind_named(fg_buffer_text(&label));
        char *text = fg_format(FG_HOTSPOT_STUB "%s", fg_buffer_string(&label));
        *known = kind ? (uint64_t)fg_runtime_label(jvm->instance, text) << 8 | kind : 0;
        free(text);
        fg_buffer_free(&label);
    }
    blob->kind = *known & 0xff;
    blob->label = (uint32_t)(*known >> 8);
}

/* A part of a blob is found by a pointer in some versions, and by an offset in the others. */
static uint64_t part_of(struct fg_hotspot *jvm, uint64_t blob, uint64_t pointer, uint64_t base,
                        uint64_t offset)
{
    return pointer != FG_HOTSPOT_ABSENT ? fg_remote_u64(jvm->memory, blob + pointer)
                                        : base + fg_remote_u32(jvm->memory, blob + offset);
}

struct fg_hotspot_blob fg_hotspot_blob_at(struct fg_hotspot_code_cache *cache, uint64_t address)
{
    struct fg_hotspot *jvm = cache->jvm;
    const struct fg_hotspot_layout *at = &jvm->at;
    const struct fg_hotspot_heap *heap = fg_hotspot_heap_at(cache, address);
    struct fg_hotspot_blob blob = {.address = heap ? find_blob(jvm, heap, address) : 0};
    if (!blob.address)
        return blob;
    classify(cache, &blob);
    blob.code = part_of(jvm, blob.address, at->blob.code_begin, blob.address, at->blob.code_offset);
    uint64_t words = fg_remote_u32(jvm->memory, blob.address + at->blob.frame_size);
    blob.frame_size = words < MAX_FRAME_WORDS ? 8 * words : 0;
    /* It is -1 where the frame is never complete. */
    uint64_t complete = fg_remote_number(jvm->memory, blob.address + at->blob.frame_complete,
                                         at->frame_complete_size);
    blob.frame_complete = blob.code + (complete < INT16_MAX ? complete : 0);
    return blob;
}

bool fg_hotspot_is_deoptimized(struct fg_hotspot *jvm, const struct fg_hotspot_blob *blob,
                               uint64_t pc, uint32_t *slot)
{
    const struct fg_hotspot_layout *at = &jvm->at;
    *slot = fg_remote_u32(jvm->memory, blob->address + at->nmethod.original_pc);
    return blob->kind == FG_BLOB_METHOD &&
           pc == part_of(jvm, blob->address, at->nmethod.deopt_handler, blob->address,
                         at->nmethod.deopt_handler_offset);
}

struct debug_info {
    uint64_t pcs, pc_count, scopes, metadata;
};

static struct debug_info debug_info_of(struct fg_hotspot *jvm, uint64_t blob)
{
    const struct fg_hotspot_layout *at = &jvm->at;
    struct fg_remote *memory = jvm->memory;
    bool is_apart = at->nmethod.immutable_data != FG_HOTSPOT_ABSENT;
    uint64_t base = is_apart ? fg_remote_u64(memory, blob + at->nmethod.immutable_data) : blob;
    uint32_t start = fg_remote_u32(memory, blob + at->nmethod.pcs_offset);
    return (struct debug_info){
        .pcs = base + start,
        .pc_count =
            (fg_remote_u32(memory, blob + at->nmethod.pcs_end_offset) - start) / PC_DESC_SIZE,
        .scopes = part_of(jvm, blob, at->nmethod.scopes, base, at->nmethod.scopes_offset),
        .metadata = is_apart ? fg_remote_u64(memory, blob + at->blob.mutable_data) +
                                   fg_remote_u32(memory, blob + at->blob.relocation_size)
                             : blob + fg_remote_u32(memory, blob + at->nmethod.metadata_offset)};
}

/* Returns the first descriptor from an offset on. Each describes the code before it, and the table
 * starts with one for offset -1. */
static uint64_t find_pc_desc(struct fg_hotspot *jvm, const struct debug_info *info, uint32_t offset)
{
    uint64_t low = 1, high = info->pc_count;
    while (low < high) {
        uint64_t middle = (low + high) / 2;
        if (fg_remote_u32(jvm->memory, info->pcs + middle * PC_DESC_SIZE) < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < info->pc_count ? info->pcs + low * PC_DESC_SIZE : 0;
}

/* A scope has the offset of the one that it is inlined into, a method, and an index plus one. The
 * outermost must be the blob's own method. */
static bool add_scopes(struct fg_hotspot *jvm, const struct debug_info *info, uint32_t scope,
                       uint64_t method)
{
    struct {
        uint64_t method;
        uint32_t index;
    } calls[MAX_INLINING_DEPTH] = {{method, 0}};
    size_t count = 0;
    for (; scope && count < MAX_INLINING_DEPTH; count++) {
        char bytes[15];
        fg_remote_read(jvm->memory, info->scopes + scope, bytes, sizeof bytes);
        struct fg_cursor cursor = fg_cursor_over((struct fg_text){bytes, sizeof bytes}, false);
        scope = fg_hotspot_take_number(&cursor, jvm->at.excluded_bytes);
        uint64_t row = fg_hotspot_take_number(&cursor, jvm->at.excluded_bytes);
        uint32_t index = fg_hotspot_take_number(&cursor, jvm->at.excluded_bytes);
        calls[count].method = fg_remote_u64(jvm->memory, info->metadata + 8 * (row - 1));
        calls[count].index = index - (index > 0);
    }
    count = FG_MAX(count, 1);
    bool is_valid = calls[count - 1].method == method;
    while (is_valid && count--)
        is_valid = fg_hotspot_add_call(jvm, calls[count].method, calls[count].index);
    return is_valid;
}

/* The JVM calls by a relative address, or through a register. */
static bool follows_call(struct fg_hotspot *jvm, uint64_t pc)
{
    uint8_t code[5];
    fg_remote_read(jvm->memory, pc - sizeof code, code, sizeof code);
    return code[0] == 0xe8 || (code[3] == 0xff && code[4] >> 3 == 0xd0 >> 3);
}

static uint32_t read_name(struct fg_hotspot *jvm, const struct fg_hotspot_blob *blob, uint64_t pc,
                          bool is_return_address)
{
    uint64_t method = fg_remote_u64(jvm->memory, blob->address + jvm->at.nmethod.method);
    struct debug_info info = {0};
    uint32_t scope = 0, offset = (uint32_t)(pc - blob->code);
    if (blob->kind == FG_BLOB_METHOD && (is_return_address || pc >= blob->frame_complete)) {
        info = debug_info_of(jvm, blob->address);
        uint64_t descriptor = find_pc_desc(jvm, &info, offset + !is_return_address);
        bool is_exact = fg_remote_u32(jvm->memory, descriptor) == offset;
        scope = fg_remote_u32(jvm->memory, descriptor + 4);
        /* A call of the runtime that cannot reach a safepoint has no descriptor of its own. */
        if (is_return_address && !is_exact && !follows_call(jvm, pc))
            return 0;
    }
    return add_scopes(jvm, &info, scope, method) ? fg_runtime_intern(jvm->instance)
                                                 : fg_runtime_abandon(jvm->instance);
}

/* No two compilations have the same id, whatever addresses they get. */
uint32_t fg_hotspot_name_compiled(struct fg_hotspot *jvm, const struct fg_hotspot_blob *blob,
                                  uint64_t pc, bool is_return_address)
{
    uint64_t id = fg_remote_u32(jvm->memory, blob->address + jvm->at.nmethod.compile_id);
    if (!fg_runtime_is_code_settled(jvm->instance, blob->code, pc, id))
        return 0;
    uint64_t *number = fg_cache_at(&jvm->names, fg_hash_pair(pc, id << 1 | is_return_address));
    if (!*number)
        *number = read_name(jvm, blob, pc, is_return_address);
    return (uint32_t)*number;
}
