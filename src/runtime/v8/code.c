#include "runtime/v8/code.h"

#include "runtime/v8/functions.h"
#include "runtime/v8/positions.h"

enum { ALIGNMENT = 32, STRETCH = 1024, MAX_CODE_SIZE = 1 << 20, NO_STREAM = 2 };
enum { KIND_MASK = 15, REGEXP_KIND = 3, INLINING_SIZE = 16, MAX_INLINING_DEPTH = 64 };

static uint64_t code_of(struct fg_v8 *v8, uint64_t stream)
{
    return v8->at->stream.code ? fg_v8_field(v8, stream, v8->at->stream.code) : stream;
}

static bool is_stream(struct fg_v8 *v8, uint64_t stream)
{
    return fg_v8_type_of(v8, stream) == v8->at->types.stream;
}

static bool holds(struct fg_v8 *v8, uint64_t stream, uint64_t address)
{
    return is_stream(v8, stream) &&
           address - (stream - 1 + v8->at->stream.instructions) <
               (uint32_t)fg_v8_field(v8, code_of(v8, stream), v8->at->code.size);
}

/* Instructions follow the header of their object, so that is searched for backwards. Each stretch
 * of memory remembers the object that reaches into it. Memory with no object anywhere near is not
 * in V8's heap, and stays so. */
static uint64_t search_stream(struct fg_v8 *v8, uint64_t address)
{
    uint64_t start = address - address % ALIGNMENT, found = NO_STREAM;
    for (; address - start < MAX_CODE_SIZE; start -= ALIGNMENT) {
        uint64_t stream = start - v8->at->stream.instructions + 1;
        const union fg_value *known = start % STRETCH ? NULL : fg_map_find(&v8->streams, ~start);
        if (is_stream(v8, stream)) {
            found = stream;
            break;
        }
        if (known && (known->number == NO_STREAM || holds(v8, known->number, start))) {
            found = known->number;
            break;
        }
    }
    for (uint64_t at = address - address % STRETCH; at > start && address - at < MAX_CODE_SIZE;
         at -= STRETCH)
        *fg_cache_at(&v8->streams, ~at) = found;
    return found;
}

static uint64_t find_stream(struct fg_v8 *v8, uint64_t address)
{
    uint64_t stream = *fg_cache_at(&v8->streams, address);
    if (holds(v8, stream, address))
        return stream;
    stream = search_stream(v8, address);
    *fg_cache_at(&v8->streams, address) = stream;
    return holds(v8, stream, address) ? stream : 0;
}

static uint64_t length_of(struct fg_v8 *v8, uint64_t array)
{
    return fg_v8_field(v8, array, FG_V8_ARRAY_LENGTH) >> 32;
}

static uint64_t deoptimization_entry(struct fg_v8 *v8, uint64_t code, unsigned index)
{
    return fg_v8_element(v8, fg_v8_field(v8, code, v8->at->code.deoptimization), index);
}

struct fg_v8_code fg_v8_code_at(struct fg_v8 *v8, uint64_t address)
{
    const struct fg_v8_layout *at = v8->at;
    uint64_t stream = find_stream(v8, address);
    if (!stream)
        return (struct fg_v8_code){0};
    struct fg_v8_code code = {.object = code_of(v8, stream),
                              .instructions = stream - 1 + at->stream.instructions};
    unsigned kind = fg_v8_field(v8, code.object, at->code.flags) & KIND_MASK;
    code.is_regexp = kind == REGEXP_KIND;
    if (kind <= at->baseline_kind)
        return code;
    uint64_t shared = deoptimization_entry(v8, code.object, at->deoptimization.shared);
    if (fg_v8_type_of(v8, shared) == at->types.shared_wrapper)
        shared = fg_v8_field(v8, shared, 8);
    code.shared = fg_v8_type_of(v8, shared) == at->types.shared ? shared : 0;
    uint64_t inlinings = deoptimization_entry(v8, code.object, at->deoptimization.inlinings);
    code.hides_calls = !length_of(v8, fg_v8_field(v8, code.object, at->code.positions)) &&
                       length_of(v8, inlinings);
    return code;
}

static struct fg_v8_position read_position(struct fg_v8 *v8, const struct fg_v8_code *code,
                                           uint64_t address)
{
    uint64_t table = fg_v8_field(v8, code->object, v8->at->code.positions);
    uint64_t size = length_of(v8, table);
    struct fg_buffer bytes = {0};
    if (size <= MAX_CODE_SIZE)
        fg_remote_copy(v8->memory, table - 1 + FG_V8_ARRAY_DATA, size, &bytes);
    struct fg_v8_position position =
        fg_v8_position_at(fg_buffer_text(&bytes), address - code->instructions);
    fg_buffer_free(&bytes);
    return position;
}

/* An inlining has the position of its call, and the index of its function among the literals. That
 * is -1 for the outermost function itself. A literal may be a weak pointer, with one more bit. */
static bool add_calls(struct fg_v8 *v8, const struct fg_v8_code *code, uint64_t address)
{
    const struct fg_v8_layout *at = v8->at;
    uint64_t inlinings = deoptimization_entry(v8, code->object, at->deoptimization.inlinings);
    uint64_t literals = deoptimization_entry(v8, code->object, at->deoptimization.literals);
    uint64_t inlining_count = length_of(v8, inlinings) / INLINING_SIZE;
    struct {
        uint64_t shared;
        uint32_t offset;
    } calls[MAX_INLINING_DEPTH];
    size_t count = 0;
    struct fg_v8_position position = read_position(v8, code, address);
    for (; position.inlining < inlining_count && count < MAX_INLINING_DEPTH; count++) {
        uint64_t entry = FG_V8_ARRAY_DATA + (uint64_t)position.inlining * INLINING_SIZE;
        uint32_t literal = (uint32_t)fg_v8_field(v8, inlinings, entry + 8);
        calls[count].shared = literal == UINT32_MAX
                                  ? code->shared
                                  : fg_v8_element(v8, literals, literal) & ~UINT64_C(2);
        calls[count].offset = position.offset;
        position = fg_v8_unpack_position(fg_v8_field(v8, inlinings, entry));
    }
    bool is_valid =
        position.inlining == UINT32_MAX && fg_v8_add_call(v8, code->shared, position.offset);
    while (is_valid && count--)
        is_valid = fg_v8_add_call(v8, calls[count].shared, calls[count].offset);
    return is_valid;
}

/* No two optimizations have the same id, whatever addresses they get. */
uint32_t fg_v8_name_optimized(struct fg_v8 *v8, const struct fg_v8_code *code, uint64_t address)
{
    uint64_t id = deoptimization_entry(v8, code->object, v8->at->deoptimization.id);
    if (!fg_runtime_is_code_settled(v8->instance, code->instructions, address, id))
        return 0;
    uint64_t *number = fg_cache_at(&v8->names, fg_hash_pair(address, id + code->shared));
    if (!*number)
        *number = add_calls(v8, code, address) ? fg_runtime_intern(v8->instance)
                                               : fg_runtime_abandon(v8->instance);
    return (uint32_t)*number;
}
