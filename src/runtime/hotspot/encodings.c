#include "runtime/hotspot/encodings.h"

uint32_t fg_hotspot_take_number(struct fg_cursor *cursor, unsigned excluded_bytes)
{
    enum { MAX_BYTES = 5, BITS = 6, FIRST_CONTINUING = 256 - (1 << BITS) };
    uint32_t value = 0, byte = FIRST_CONTINUING;
    for (unsigned i = 0; i < MAX_BYTES && byte >= FIRST_CONTINUING; i++) {
        byte = fg_cursor_u8(cursor);
        value += (byte - excluded_bytes) << BITS * i;
    }
    return value;
}

static uint32_t take_signed(struct fg_cursor *cursor, unsigned excluded_bytes)
{
    uint32_t value = fg_hotspot_take_number(cursor, excluded_bytes);
    return value >> 1 ^ -(value & 1);
}

/* Each entry is a change of index and of line, in one byte where both are small. */
unsigned fg_hotspot_line_at(struct fg_text table, unsigned excluded_bytes, uint32_t index)
{
    enum { ESCAPE = 0xff };
    struct fg_cursor cursor = fg_cursor_over(table, false);
    uint32_t start = 0, line = 0, best_start = 0, best_line = 0;
    for (uint32_t byte; (byte = fg_cursor_u8(&cursor));) {
        start += byte == ESCAPE ? take_signed(&cursor, excluded_bytes) : byte >> 3;
        line += byte == ESCAPE ? take_signed(&cursor, excluded_bytes) : byte & 7;
        if (start <= index && start >= best_start && !cursor.overrun) {
            best_start = start;
            best_line = line;
        }
    }
    return best_line;
}

bool fg_hotspot_add_class(struct fg_buffer *text, struct fg_text name)
{
    const char *lambda = fg_text_find(name, "$$Lambda"), *address = fg_text_find(name, "+0x");
    if (lambda || address)
        name = fg_text_before(name, lambda ? lambda + strlen("$$Lambda") : address);
    for (size_t i = 0; i < name.length; i++)
        fg_vector_push(text, name.data[i] == '/' ? '.' : name.data[i]);
    return lambda || (fg_text_starts(name, "java/lang/invoke/") &&
                      (fg_text_find(name, "LambdaForm$") || fg_text_ends(name, "$Holder")));
}

struct fg_text fg_hotspot_take_type(struct fg_text *descriptor)
{
    static const char *const primitives['Z' + 1] = {
        ['B'] = "byte", ['C'] = "char", ['D'] = "double", ['F'] = "float",
        ['I'] = "int",  ['J'] = "long", ['S'] = "short",  ['Z'] = "boolean"};
    if (fg_text_drop_prefix(descriptor, "L"))
        return fg_text_basename(fg_text_take_until(descriptor, ';'));
    unsigned char letter = descriptor->length ? (unsigned char)descriptor->data[0] : 0;
    *descriptor = fg_text_from(*descriptor, descriptor->data + (descriptor->length > 0));
    return fg_text_of(letter <= 'Z' && primitives[letter] ? primitives[letter] : "?");
}

void fg_hotspot_add_arguments(struct fg_buffer *text, struct fg_text descriptor)
{
    fg_text_drop_prefix(&descriptor, "(");
    descriptor = fg_text_take_until(&descriptor, ')');
    fg_vector_push(text, '(');
    while (descriptor.length) {
        size_t dimensions = 0;
        while (fg_text_drop_prefix(&descriptor, "["))
            dimensions++;
        fg_buffer_add(text, fg_hotspot_take_type(&descriptor));
        while (dimensions--)
            fg_buffer_add(text, FG_TEXT("[]"));
        fg_buffer_add(text, descriptor.length ? FG_TEXT(", ") : FG_TEXT(""));
    }
    fg_vector_push(text, ')');
}
