#include "runtime/cpython/code.h"

#include "runtime/cpython/lines.h"

enum { MAX_LINE_TABLE_SIZE = 1 << 20, MAX_BYTECODE_SIZE = 1 << 24 };

void fg_cpython_read(void *memory, __u64 address, void *bytes, __u32 size)
{
    fg_remote_read(memory, address, bytes, size);
}

static uint64_t word(struct fg_cpython *python, uint64_t address)
{
    return fg_remote_u64(&python->instance->memory, address);
}

bool fg_cpython_is_a(struct fg_cpython *python, uint64_t object, uint64_t type)
{
    return word(python, object + FG_PY_TYPE) == type + python->bias;
}

bool fg_cpython_is_in_code(struct fg_cpython *python, uint64_t code, uint64_t address,
                           uint32_t *offset)
{
    const struct fg_cpython_layout *layout = &python->build->layout;
    bool is_inline = layout->offsets.bytecode;
    uint64_t holder = is_inline ? code : word(python, code + layout->bytecode_object);
    uint64_t distance =
        address - holder - (is_inline ? layout->offsets.bytecode : FG_PY_BYTES_DATA);
    *offset = (uint32_t)distance;
    return distance < MAX_BYTECODE_SIZE &&
           distance <= word(python, holder + FG_PY_SIZE) * (is_inline ? 2 : 1) &&
           fg_cpython_is_a(python, code, python->build->code_type);
}

static bool read_string(struct fg_cpython *python, uint64_t string, struct fg_buffer *text)
{
    enum { WIDTH_SHIFT = 2, COMPACT = 1 << 5, ASCII = 1 << 6 };
    const struct fg_cpython_layout *layout = &python->build->layout;
    uint64_t length = word(python, string + FG_PY_SIZE);
    uint64_t state = word(python, string + FG_PY_UNICODE_STATE), width = state >> WIDTH_SHIFT & 7;
    uint64_t data = string + (state & ASCII ? layout->ascii_data : layout->unicode_data);
    return fg_cpython_is_a(python, string, python->build->unicode_type) && state & COMPACT &&
           (width == 1 || width == 2 || width == 4) && length <= FG_MAX_NAME_LENGTH &&
           fg_remote_add_characters(&python->instance->memory, data, length, width, text);
}

static unsigned read_line(struct fg_cpython *python, struct fg_cpython_frame frame)
{
    const struct fg_cpython_layout *layout = &python->build->layout;
    struct fg_remote *memory = &python->instance->memory;
    uint64_t table = word(python, frame.code + layout->line_table);
    uint64_t size = word(python, table + FG_PY_SIZE);
    struct fg_buffer bytes = {0};
    if (fg_cpython_is_a(python, table, python->build->bytes_type) && size <= MAX_LINE_TABLE_SIZE)
        fg_remote_copy(memory, table + FG_PY_BYTES_DATA, size, &bytes);
    unsigned line =
        fg_cpython_line_at(layout->line_format, fg_buffer_text(&bytes),
                           fg_remote_u32(memory, frame.code + layout->first_line), frame.offset);
    fg_buffer_free(&bytes);
    return line;
}

/* `lineless` gets the number of the same frame without its line. */
static uint32_t read_name(struct fg_cpython *python, struct fg_cpython_frame frame,
                          uint64_t *lineless)
{
    struct fg_runtime_instance *instance = python->instance;
    const struct fg_cpython_layout *layout = &python->build->layout;
    struct fg_buffer name = {0}, file = {0};
    uint32_t number = 0;
    if (fg_cpython_is_a(python, frame.code, python->build->code_type) &&
        fg_cpython_fingerprint(&layout->offsets, fg_cpython_read, &instance->memory, frame.code) ==
            frame.fingerprint &&
        read_string(python, word(python, frame.code + layout->name), &name) &&
        read_string(python, word(python, frame.code + layout->offsets.filename), &file)) {
        fg_runtime_add_script_call(instance, fg_buffer_text(&name), fg_buffer_text(&file), 0);
        *lineless = fg_runtime_intern(instance);
        fg_runtime_add_script_call(instance, fg_buffer_text(&name), fg_buffer_text(&file),
                                   read_line(python, frame));
        number = fg_runtime_intern(instance);
    }
    /* These are the file names of the interpreter's own code objects. From 3.13, the one called
     * "__init__" runs under each constructor to check what it returns. */
    if (fg_text_is(fg_buffer_text(&file), "__init__") ||
        fg_text_is(fg_buffer_text(&file), "<shim>"))
        *lineless = number = FG_CPYTHON_NO_FUNCTION;
    fg_buffer_free(&name);
    fg_buffer_free(&file);
    return number;
}

/* A function that was read before keeps its name when its code object or its process is gone. */
uint32_t fg_cpython_name(struct fg_cpython *python, struct fg_cpython_frame frame)
{
    uint64_t function = fg_hash_pair(frame.code, frame.fingerprint),
             key = function + 1 + frame.offset;
    uint64_t number = *fg_cache_at(&python->names, key);
    if (number)
        return (uint32_t)number;
    uint64_t *lineless = fg_cache_at(&python->names, function);
    number = read_name(python, frame, lineless);
    return (uint32_t)(number ? (*fg_cache_at(&python->names, key) = number) : *lineless);
}
