#include "symbol/jit_map.h"

#include "base/cursor.h"
#include "base/files.h"
#include "base/map.h"

enum {
    DUMP_MAGIC = 0x4a695444,
    DUMP_USES_CYCLES = 1,
    CODE_LOAD = 0,
    CODE_MOVE = 1,
    RECORD_HEADER_SIZE = 16
};

static void add_code(struct fg_jit_map *jit, uint64_t start, uint64_t size, const char *name,
                     uint64_t time)
{
    if (start + size <= start)
        return;
    fg_vector_push(&jit->code, (struct fg_range){.start = start,
                                                 .end = start + size,
                                                 .name = name,
                                                 .value = jit->times.count});
    fg_vector_push(&jit->times, time);
    jit->has_times |= time > 0;
}

static void seal(struct fg_jit_map *jit)
{
    fg_ranges_sort(&jit->code);
    fg_ranges_seal(&jit->code);
}

static bool take_hex(struct fg_text *line, uint64_t *value)
{
    struct fg_text word = fg_text_take_word(line);
    fg_text_drop_prefix(&word, "0x");
    return fg_text_to_hex(word, value);
}

void fg_jit_map_load_perf_map(struct fg_jit_map *jit, int descriptor)
{
    struct fg_buffer text = {0};
    fg_read_and_close(descriptor, &text);
    /* A line without a newline is still being written. */
    for (struct fg_text rest = fg_buffer_text(&text); fg_text_first(rest, '\n');) {
        struct fg_text line = fg_text_take_until(&rest, '\n');
        uint64_t start, size;
        if (take_hex(&line, &start) && take_hex(&line, &size) && fg_text_trim(line).length)
            add_code(jit, start, size, fg_arena_copy(&jit->names, fg_text_trim(line)).data, 0);
    }
    fg_buffer_free(&text);
    seal(jit);
}

/* `names` maps the runtime's index of each function to its name. */
static void take_record(struct fg_jit_map *jit, struct fg_map *names, uint32_t kind, uint64_t time,
                        struct fg_cursor body)
{
    fg_cursor_bytes(&body, kind == CODE_MOVE ? 24 : 16); /* pid, tid, unused addresses */
    uint64_t start = fg_cursor_u64(&body), size = fg_cursor_u64(&body),
             index = fg_cursor_u64(&body);
    if (body.overrun || kind > CODE_MOVE)
        return;
    union fg_value *name = fg_map_at(names, index);
    if (kind == CODE_LOAD)
        name->pointer = (void *)fg_arena_copy(&jit->names, fg_cursor_string(&body)).data;
    if (name->pointer)
        add_code(jit, start, size, name->pointer, time);
}

void fg_jit_map_load_jitdump(struct fg_jit_map *jit, int descriptor)
{
    struct fg_buffer bytes = {0};
    fg_read_and_close(descriptor, &bytes);
    struct fg_cursor cursor = fg_cursor_over(fg_buffer_text(&bytes), false);
    uint32_t magic = fg_cursor_u32(&cursor);
    cursor.swapped = magic == __builtin_bswap32(DUMP_MAGIC);
    cursor.overrun |= magic != DUMP_MAGIC && !cursor.swapped;
    fg_cursor_u32(&cursor);
    uint32_t header_size = fg_cursor_u32(&cursor);
    struct fg_cursor header = fg_cursor_array(&cursor, header_size - 12U, 1);
    fg_cursor_bytes(&header, 20);
    bool has_times = !(fg_cursor_u64(&header) & DUMP_USES_CYCLES);
    struct fg_map names = {0};
    while (!cursor.overrun) {
        uint32_t kind = fg_cursor_u32(&cursor), size = fg_cursor_u32(&cursor);
        uint64_t time = fg_cursor_u64(&cursor);
        take_record(jit, &names, kind, has_times ? time : 0,
                    fg_cursor_array(&cursor, size - (uint32_t)RECORD_HEADER_SIZE, 1));
    }
    fg_map_free(&names);
    fg_buffer_free(&bytes);
    seal(jit);
}

void fg_jit_map_free(struct fg_jit_map *jit)
{
    free(jit->code.items);
    free(jit->times.items);
    fg_arena_free(&jit->names);
    *jit = (struct fg_jit_map){0};
}

const struct fg_range *fg_jit_map_find(const struct fg_jit_map *jit, uint64_t address,
                                       uint64_t time)
{
    const struct fg_range *latest = NULL;
    for (const struct fg_range *code = NULL; (code = fg_ranges_find(&jit->code, address, code));) {
        if (jit->times.items[code->value] <= time && (!latest || code->value > latest->value))
            latest = code;
    }
    return latest;
}
