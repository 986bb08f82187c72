#include "runtime/hotspot/code_cache.h"

enum {
    MAX_SEGMENT_HOPS = 1024,
    FREE_SEGMENT = 0xff,
    MAX_FRAME_WORDS = 1 << 16,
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

uint64_t fg_hotspot_part_of(struct fg_hotspot *jvm, uint64_t blob, uint64_t pointer, uint64_t base,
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
    blob.code = fg_hotspot_part_of(jvm, blob.address, at->blob.code_begin, blob.address,
                                   at->blob.code_offset);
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
           pc == fg_hotspot_part_of(jvm, blob->address, at->nmethod.deopt_handler, blob->address,
                                    at->nmethod.deopt_handler_offset);
}
