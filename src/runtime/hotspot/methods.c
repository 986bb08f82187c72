#include "runtime/hotspot/methods.h"

#include "runtime/hotspot/encodings.h"

enum { HAS_LINE_TABLE = 1, MAX_LINE_TABLE_SIZE = 8192 };

struct method {
    uint64_t constant_part, pool, holder, bytecode;
    uint16_t code_size;
};

static struct method read_method(struct fg_hotspot *jvm, uint64_t address)
{
    const struct fg_hotspot_layout *at = &jvm->at;
    struct method method = {.constant_part =
                                fg_remote_u64(jvm->memory, address + at->method.constant_part)};
    method.pool = fg_remote_u64(jvm->memory, method.constant_part + at->method.pool);
    method.holder = fg_remote_u64(jvm->memory, method.pool + at->pool.holder);
    method.bytecode = method.constant_part + at->method.size;
    method.code_size = fg_remote_u16(jvm->memory, method.constant_part + at->method.code_size);
    return method;
}

/* Returns the Symbol in the method's constant pool whose index is at an address, or 0. */
static uint64_t pooled_symbol(struct fg_hotspot *jvm, const struct method *method,
                              uint64_t index_at)
{
    uint64_t index = fg_remote_u16(jvm->memory, index_at);
    return index && index < fg_remote_u32(jvm->memory, method->pool + jvm->at.pool.length)
               ? fg_remote_u64(jvm->memory, method->pool + jvm->at.pool.size + 8 * index)
               : 0;
}

/* A Symbol is modified UTF-8, which has no NUL. Its text replaces what `buffer` held. */
static struct fg_text read_symbol(struct fg_hotspot *jvm, uint64_t symbol, struct fg_buffer *buffer)
{
    size_t length = fg_remote_u16(jvm->memory, symbol + jvm->at.symbol.length);
    fg_remote_copy(jvm->memory, symbol + jvm->at.symbol.body, FG_MIN(length, FG_MAX_NAME_LENGTH),
                   buffer);
    return fg_text_first(fg_buffer_text(buffer), '\0') ? FG_TEXT("") : fg_buffer_text(buffer);
}

/* Its length is not stored, and the memory after it may be unreadable. */
static unsigned read_line(struct fg_hotspot *jvm, const struct method *method, uint32_t index)
{
    if (!(fg_remote_u16(jvm->memory, method->constant_part + jvm->at.method.flags) &
          HAS_LINE_TABLE))
        return 0;
    struct fg_buffer table = {0};
    size_t size = FG_MIN(4 * (size_t)method->code_size + 16, MAX_LINE_TABLE_SIZE);
    while (size && !fg_remote_copy(jvm->memory, method->bytecode + method->code_size, size, &table))
        size /= 2;
    unsigned line = fg_hotspot_line_at(fg_buffer_text(&table), jvm->at.excluded_bytes, index);
    fg_buffer_free(&table);
    return line;
}

/* Gives "com/acme/Order.java". A class that does not say is taken to have a file of its own. */
static void add_source_file(struct fg_hotspot *jvm, const struct method *method,
                            struct fg_text class, struct fg_buffer *path)
{
    const struct fg_hotspot_layout *at = &jvm->at;
    uint64_t index_at = at->pool.source_file != FG_HOTSPOT_ABSENT
                            ? method->pool + at->pool.source_file
                            : method->holder + at->class.source_file;
    struct fg_buffer buffer = {0};
    struct fg_text file = read_symbol(jvm, pooled_symbol(jvm, method, index_at), &buffer);
    fg_buffer_add(path, file.length ? fg_text_before(class, fg_text_basename(class).data) : class);
    fg_buffer_add(path, file.length ? file : FG_TEXT(".class"));
    fg_buffer_free(&buffer);
}

bool fg_hotspot_add_call(struct fg_hotspot *jvm, uint64_t address, uint32_t index)
{
    const struct fg_hotspot_layout *at = &jvm->at;
    struct method method = read_method(jvm, address);
    struct fg_buffer buffers[3] = {0}, label = {0}, file = {0};
    struct fg_text class =
        read_symbol(jvm, fg_remote_u64(jvm->memory, method.holder + at->class.name), &buffers[0]);
    struct fg_text name = read_symbol(
        jvm, pooled_symbol(jvm, &method, method.constant_part + at->method.name), &buffers[1]);
    struct fg_text descriptor = read_symbol(
        jvm, pooled_symbol(jvm, &method, method.constant_part + at->method.signature), &buffers[2]);
    bool is_method = class.length && name.length && fg_text_starts(descriptor, "(");
    if (is_method) {
        if (!fg_hotspot_add_class(&label, class))
            add_source_file(jvm, &method, class, &file);
        fg_buffer_printf(&label, ".%.*s", FG_PRINTED(name));
        fg_hotspot_add_arguments(&label, descriptor);
        fg_runtime_add_call(jvm->instance, fg_buffer_text(&label), fg_buffer_text(&file),
                            read_line(jvm, &method, index));
    }
    for (size_t i = 0; i < FG_COUNT(buffers); i++)
        fg_buffer_free(&buffers[i]);
    fg_buffer_free(&label);
    fg_buffer_free(&file);
    return is_method;
}

static uint64_t symbol_identity(struct fg_hotspot *jvm, uint64_t symbol)
{
    return symbol << 16 | fg_remote_u16(jvm->memory, symbol + jvm->at.symbol_hash);
}

/* An unloaded class leaves its addresses to the next one, so its names tell them apart. */
static uint64_t identity_of(struct fg_hotspot *jvm, const struct method *method)
{
    uint64_t class = fg_remote_u64(jvm->memory, method->holder + jvm->at.class.name);
    uint64_t name = pooled_symbol(jvm, method, method->constant_part + jvm->at.method.name);
    return fg_hash_pair(symbol_identity(jvm, class) + method->constant_part,
                        symbol_identity(jvm, name));
}

uint32_t fg_hotspot_name_interpreted(struct fg_hotspot *jvm, uint64_t address,
                                     const uint64_t bytecode[2], bool may_be_starting)
{
    struct method method = read_method(jvm, address);
    uint64_t index = bytecode[0] - method.bytecode;
    if (index >= method.code_size)
        index = bytecode[1] - method.bytecode;
    bool is_within = index < method.code_size;
    if (!method.holder || (!is_within && method.code_size && !may_be_starting))
        return 0;
    index = is_within ? index : 0;
    uint64_t identity = identity_of(jvm, &method);
    if (!fg_runtime_is_settled(jvm->instance, address, identity))
        return 0;
    uint64_t *number = fg_cache_at(&jvm->names, identity + index);
    if (!*number && fg_hotspot_add_call(jvm, address, (uint32_t)index))
        *number = fg_runtime_intern(jvm->instance);
    return (uint32_t)*number;
}
