#include "base/stack_memory.h"

#include "base/number.h"
#include "base/proc.h"

/* A line is "START-END rw-p OFFSET DEVICE INODE PATH". */
static struct fg_stack_mapping find_mapping(int32_t tid, uint64_t address)
{
    struct fg_stack_mapping found = {.start = address, .end = address + 1, .time = fg_now()};
    struct fg_buffer buffer = {0};
    for (struct fg_text lines = fg_proc_read(&buffer, "/proc/%d/maps", tid); lines.length;) {
        struct fg_text line = fg_text_take_until(&lines, '\n'), range = fg_text_take_word(&line);
        uint64_t start, end;
        if (!fg_text_to_hex(fg_text_take_until(&range, '-'), &start) ||
            !fg_text_to_hex(range, &end) || address < start || address >= end)
            continue;
        bool is_private = fg_text_ends(fg_text_take_word(&line), "p");
        fg_text_take_word(&line);
        fg_text_take_word(&line);
        found = (struct fg_stack_mapping){start, end, found.time,
                                          is_private && fg_text_is(fg_text_take_word(&line), "0")};
    }
    fg_buffer_free(&buffer);
    return found;
}

void fg_read_stack(int32_t tid, struct fg_stack_mapping *mapping, uint64_t top, size_t limit,
                   struct fg_buffer *bytes)
{
    if (top < mapping->start || top >= mapping->end || fg_now() - mapping->time > FG_SECOND)
        *mapping = find_mapping(tid, top);
    if (!mapping->is_private_anonymous)
        return;
    size_t size = FG_MIN(limit, mapping->end - top);
    fg_vector_reserve(bytes, bytes->count + size);
    bytes->count += fg_proc_read_memory(tid, top, bytes->items + bytes->count, size);
}
