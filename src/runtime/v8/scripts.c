#include "runtime/v8/scripts.h"

#include "base/number.h"

enum { SOURCE = 8, NAME = 16, LINE_OFFSET = 24, ID = 64, DEBUG_INFO_SCRIPT = 24 };
enum { MAX_SOURCE_LENGTH = 64 << 20, MAX_LINES = 4 << 20 };

/* V8 itself lists these only for a debugger. */
struct line_ends {
    uint32_t *items;
    size_t count, capacity;
};

uint64_t fg_v8_script_of(struct fg_v8 *v8, uint64_t shared)
{
    uint64_t script = fg_v8_field(v8, shared, v8->at->shared.script);
    if (fg_v8_type_of(v8, script) == v8->at->types.debug_info)
        script = fg_v8_field(v8, script, DEBUG_INFO_SCRIPT);
    return fg_v8_type_of(v8, script) == v8->at->types.script ? script : 0;
}

/* Each worker thread has a heap of its own, and counts ids for itself. */
uint64_t fg_v8_script_identity(struct fg_v8 *v8, uint64_t script)
{
    return fg_hash_pair(script + fg_v8_field(v8, script, ID), fg_v8_field(v8, script, SOURCE));
}

/* A script without a name has `undefined` or an empty string. A data: URL may be too long to use.
 */
static bool add_name(struct fg_v8 *v8, uint64_t script, struct fg_buffer *text)
{
    struct fg_buffer name = {0};
    uint64_t string = fg_v8_field(v8, script, NAME);
    bool is_usable =
        fg_v8_is_string(v8, string) && fg_v8_string_length(v8, string) <= FG_MAX_NAME_LENGTH;
    bool is_read = is_usable ? fg_v8_add_string(v8, string, &name)
                             : fg_v8_type_of(v8, string) != FG_V8_NO_TYPE;
    struct fg_text path = name.count ? fg_buffer_text(&name) : FG_TEXT("<eval>");
    fg_text_drop_prefix(&path, "file://");
    fg_buffer_add(text, path);
    fg_buffer_free(&name);
    return is_read;
}

static void list_line_ends(struct fg_v8 *v8, uint64_t script, struct line_ends *ends)
{
    struct fg_v8_characters source;
    struct fg_buffer bytes = {0};
    if (fg_v8_find_characters(v8, fg_v8_field(v8, script, SOURCE), &source) &&
        source.count <= MAX_SOURCE_LENGTH && fg_memory_has_room(8 * (size_t)source.count) &&
        fg_remote_copy(v8->memory, source.address, (size_t)source.count * source.width, &bytes)) {
        for (uint32_t i = 0; i < source.count; i++) {
            const char *character = bytes.items + (size_t)i * source.width;
            if (character[0] == '\n' && (source.width == 1 || !character[1]))
                fg_vector_push(ends, i);
        }
        fg_vector_push(ends, source.count);
    }
    fg_buffer_free(&bytes);
}

static unsigned line_at(struct fg_v8 *v8, uint64_t script, uint32_t position)
{
    if (v8->script_lines > MAX_LINES)
        fg_v8_forget_scripts(v8);
    union fg_value *slot = fg_map_at(&v8->scripts, fg_v8_script_identity(v8, script));
    if (!slot->pointer) {
        slot->pointer = FG_NEW(struct line_ends, 1);
        v8->script_lines += sizeof(struct line_ends);
    }
    struct line_ends *ends = slot->pointer;
    if (!ends->count) { /* A read can fail while the collector moves the text, so try again. */
        list_line_ends(v8, script, ends);
        v8->script_lines += ends->capacity;
    }
    size_t low = 0;
    for (size_t high = ends->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (ends->items[middle] < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low < ends->count ? (unsigned)(low + 1 + (fg_v8_field(v8, script, LINE_OFFSET) >> 32))
                             : 0;
}

/* Hashes where the script's name and source are now, or gives 0 while the source is being moved.
 * Whatever is read next is no older. */
static uint64_t find_strings(struct fg_v8 *v8, uint64_t script)
{
    v8->memory->not_before = fg_now();
    uint64_t source = fg_v8_field(v8, script, SOURCE), name = fg_v8_field(v8, script, NAME);
    return fg_v8_type_of(v8, source) == FG_V8_NO_TYPE ? 0 : fg_hash_pair(source, name);
}

/* A young string's place is soon reused, so the script must point to it before and after. */
bool fg_v8_locate(struct fg_v8 *v8, uint64_t script, uint32_t start, uint32_t position,
                  struct fg_v8_location *location)
{
    uint64_t sample_time = v8->memory->not_before, strings = find_strings(v8, script);
    bool is_read = strings && add_name(v8, script, &location->file);
    if (is_read) {
        location->first_line = line_at(v8, script, start);
        location->line = line_at(v8, script, position);
        is_read = find_strings(v8, script) == strings;
    }
    v8->memory->not_before = sample_time;
    return is_read;
}

void fg_v8_forget_scripts(struct fg_v8 *v8)
{
    for (size_t i = 0; i < v8->scripts.entries.count; i++) {
        struct line_ends *ends = v8->scripts.entries.items[i].value.pointer;
        free(ends->items);
        free(ends);
    }
    fg_map_free(&v8->scripts);
    v8->script_lines = 0;
}
