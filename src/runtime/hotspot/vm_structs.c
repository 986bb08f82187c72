#include "runtime/hotspot/vm_structs.h"

#include "base/map.h"
#include "symbol/elf_symbols.h"

enum { MAX_ENTRIES = 8192, MAX_NAME_LENGTH = 128 };

static const struct version {
    unsigned major, excluded_bytes, frame_complete_size, symbol_hash;
} versions[] = {{11, 0, 4, 4}, {17, 0, 4, 2}, {21, 1, 4, 2}, {25, 1, 2, 2}};

#define AT(member) offsetof(struct fg_hotspot_layout, member)

/* A field has its names in all versions, and a type's own name stands for its size. */
static const struct field {
    size_t member;
    const char *names;
    bool is_optional;
} fields[] = {
    {AT(major_version), "Abstract_VM_Version::_vm_major_version"},
    {AT(flags), "JVMFlag::flags"},
    {AT(flag_count), "JVMFlag::numFlags"},
    {AT(code_heaps), "CodeCache::_heaps"},
    {AT(interpreter), "AbstractInterpreter::_code"},
    {AT(call_stub_return), "StubRoutines::_call_stub_return_address"},
    {AT(flag.name), "JVMFlag::_name"},
    {AT(flag.address), "JVMFlag::_addr"},
    {AT(flag.size), "JVMFlag"},
    {AT(array.data), "GrowableArray<int>::_data"},
    {AT(space.start), "VirtualSpace::_low_boundary"},
    {AT(space.end), "VirtualSpace::_high_boundary"},
    {AT(heap.memory), "CodeHeap::_memory"},
    {AT(heap.segment_map), "CodeHeap::_segmap"},
    {AT(heap.segment_shift), "CodeHeap::_log2_segment_size"},
    {AT(heap.is_used), "HeapBlock::Header::_used"},
    {AT(heap.block_size), "HeapBlock"},
    {AT(queue.start), "StubQueue::_stub_buffer"},
    {AT(queue.size), "StubQueue::_buffer_limit"},
    {AT(blob.name), "CodeBlob::_name"},
    {AT(blob.size), "CodeBlob::_size"},
    {AT(blob.frame_size), "CodeBlob::_frame_size"},
    {AT(blob.frame_complete), "CodeBlob::_frame_complete_offset"},
    {AT(blob.code_begin), "CodeBlob::_code_begin", .is_optional = true},
    {AT(blob.code_offset), "CodeBlob::_code_offset", .is_optional = true},
    {AT(blob.mutable_data), "CodeBlob::_mutable_data", .is_optional = true},
    {AT(blob.relocation_size), "CodeBlob::_relocation_size", .is_optional = true},
    {AT(nmethod.method), "CompiledMethod::_method nmethod::_method"},
    {AT(nmethod.compile_id), "nmethod::_compile_id"},
    {AT(nmethod.original_pc), "nmethod::_orig_pc_offset"},
    {AT(nmethod.deopt_handler), "CompiledMethod::_deopt_handler_begin", .is_optional = true},
    {AT(nmethod.deopt_handler_offset), "nmethod::_deopt_handler_offset", .is_optional = true},
    {AT(nmethod.pcs_offset), "nmethod::_scopes_pcs_offset"},
    {AT(nmethod.pcs_end_offset), "nmethod::_dependencies_offset nmethod::_scopes_data_offset"},
    {AT(nmethod.scopes), "CompiledMethod::_scopes_data_begin", .is_optional = true},
    {AT(nmethod.scopes_offset), "nmethod::_scopes_data_offset", .is_optional = true},
    {AT(nmethod.metadata_offset), "nmethod::_metadata_offset", .is_optional = true},
    {AT(nmethod.immutable_data), "nmethod::_immutable_data", .is_optional = true},
    {AT(method.constant_part), "Method::_constMethod"},
    {AT(method.pool), "ConstMethod::_constants"},
    {AT(method.name), "ConstMethod::_name_index"},
    {AT(method.signature), "ConstMethod::_signature_index"},
    {AT(method.code_size), "ConstMethod::_code_size"},
    {AT(method.flags), "ConstMethod::_flags ConstMethod::_flags._flags"},
    {AT(method.size), "ConstMethod"},
    {AT(pool.holder), "ConstantPool::_pool_holder"},
    {AT(pool.length), "ConstantPool::_length"},
    {AT(pool.source_file), "ConstantPool::_source_file_name_index", .is_optional = true},
    {AT(pool.size), "ConstantPool"},
    {AT(class.name), "Klass::_name"},
    {AT(class.source_file), "InstanceKlass::_source_file_name_index", .is_optional = true},
    {AT(symbol.length), "Symbol::_length"},
    {AT(symbol.body), "Symbol::_body"},
};

struct tables {
    struct fg_remote *memory;
    struct fg_ranges exports;
    uint64_t bias;
    struct fg_map values; /* by the hash of a name */
    struct fg_buffer name;
};

/* The value of the variable gHotSpotVM`name`. */
static uint64_t exported(struct tables *tables, const char *name)
{
    for (size_t i = 0; i < tables->exports.count; i++) {
        const struct fg_range *symbol = &tables->exports.items[i];
        if (!strcmp(symbol->name + strlen("gHotSpotVM"), name))
            return fg_remote_u64(tables->memory, symbol->start + tables->bias);
    }
    return 0;
}

static bool add_to_name(struct tables *tables, uint64_t pointer)
{
    uint64_t string = fg_remote_u64(tables->memory, pointer);
    fg_remote_add_string(tables->memory, string, MAX_NAME_LENGTH, &tables->name);
    return string;
}

static void define(struct tables *tables, uint64_t value)
{
    fg_map_at(&tables->values, fg_hash_text(fg_buffer_text(&tables->name)))->number = value;
    tables->name.count = 0;
}

static void read_fields(struct tables *tables)
{
    uint64_t entry = exported(tables, "Structs"),
             stride = exported(tables, "StructEntryArrayStride");
    uint64_t type = exported(tables, "StructEntryTypeNameOffset");
    uint64_t field = exported(tables, "StructEntryFieldNameOffset");
    uint64_t is_static = exported(tables, "StructEntryIsStaticOffset");
    uint64_t offset = exported(tables, "StructEntryOffsetOffset");
    uint64_t address = exported(tables, "StructEntryAddressOffset");
    for (size_t i = 0; i < MAX_ENTRIES && add_to_name(tables, entry + type); i++, entry += stride) {
        fg_buffer_add(&tables->name, FG_TEXT("::"));
        add_to_name(tables, entry + field);
        uint64_t value = fg_remote_u32(tables->memory, entry + is_static) ? address : offset;
        define(tables, fg_remote_u64(tables->memory, entry + value));
    }
}

static void read_sizes(struct tables *tables)
{
    uint64_t entry = exported(tables, "Types"), stride = exported(tables, "TypeEntryArrayStride");
    uint64_t type = exported(tables, "TypeEntryTypeNameOffset");
    uint64_t size = exported(tables, "TypeEntrySizeOffset");
    for (size_t i = 0; i < MAX_ENTRIES && add_to_name(tables, entry + type); i++, entry += stride)
        define(tables, fg_remote_u64(tables->memory, entry + size));
}

/* Returns whether all that is required was found. */
static bool fill(struct fg_hotspot_layout *layout, const struct fg_map *values)
{
    bool is_complete = true;
    for (const struct field *field = fields; field < fields + FG_COUNT(fields); field++) {
        const union fg_value *found = NULL;
        for (struct fg_text names = fg_text_of(field->names); names.length && !found;)
            found = fg_map_find(values, fg_hash_text(fg_text_take_until(&names, ' ')));
        *(uint64_t *)((char *)layout + field->member) = found ? found->number : FG_HOTSPOT_ABSENT;
        is_complete &= found || field->is_optional;
    }
    return is_complete;
}

enum fg_hotspot_status fg_hotspot_read_layout(struct fg_remote *memory,
                                              const struct fg_elf_file *file, uint64_t bias,
                                              struct fg_hotspot_layout *layout, unsigned *major)
{
    struct tables tables = {.memory = memory, .bias = bias};
    fg_elf_list_exports(&tables.exports, file, "gHotSpotVM");
    read_fields(&tables);
    read_sizes(&tables);
    bool is_complete = fill(layout, &tables.values);
    free(tables.exports.items);
    fg_map_free(&tables.values);
    fg_buffer_free(&tables.name);

    *major = fg_remote_u32(memory, layout->major_version);
    for (size_t i = 0; is_complete && i < FG_COUNT(versions); i++) {
        layout->excluded_bytes = versions[i].excluded_bytes;
        layout->frame_complete_size = versions[i].frame_complete_size;
        layout->symbol_hash = versions[i].symbol_hash;
        if (versions[i].major == *major)
            return FG_HOTSPOT_READY;
    }
    return *major ? FG_HOTSPOT_UNSUPPORTED : FG_HOTSPOT_STARTING;
}

bool fg_hotspot_has_flag(struct fg_remote *memory, const struct fg_hotspot_layout *layout,
                         const char *name)
{
    struct fg_buffer text = {0};
    uint64_t flag = fg_remote_u64(memory, layout->flags), address = 0;
    uint64_t count = FG_MIN(fg_remote_u64(memory, layout->flag_count), MAX_ENTRIES);
    for (; count-- && !address; flag += layout->flag.size) {
        text.count = 0;
        fg_remote_add_string(memory, fg_remote_u64(memory, flag + layout->flag.name),
                             MAX_NAME_LENGTH, &text);
        if (fg_text_is(fg_buffer_text(&text), name))
            address = fg_remote_u64(memory, flag + layout->flag.address);
    }
    fg_buffer_free(&text);
    return fg_remote_number(memory, address, 1);
}
