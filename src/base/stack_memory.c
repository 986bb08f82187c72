#include "base/stack_memory.h"

#include "base/number.h"
#include "base/proc.h"

/* A line is "START-END rw-p OFFSET DEVICE INODE PATH". */
static void list_mappings(struct fg_stack_mappings *mappings, int32_t pid, int32_t tid)
{
    struct fg_buffer buffer = {0};
    mappings->count = 0;
    for (struct fg_text lines = fg_proc_read(&buffer, "/proc/%d/maps", tid); lines.length;) {
        struct fg_text line = fg_text_take_until(&lines, '\n'), range = fg_text_take_word(&line);
        struct fg_text permissions = fg_text_take_word(&line);
        fg_text_take_word(&line);
        fg_text_take_word(&line);
        struct fg_stack_mapping mapping = {.is_private_anonymous =
                                               fg_text_ends(permissions, "p") &&
                                               fg_text_is(fg_text_take_word(&line), "0")};
        if (fg_text_starts(permissions, "rw") &&
            fg_text_to_hex(fg_text_take_until(&range, '-'), &mapping.start) &&
            fg_text_to_hex(range, &mapping.end))
            fg_vector_push(mappings, mapping);
    }
    mappings->pid = pid;
    mappings->time = fg_now();
    fg_buffer_free(&buffer);
}

static int compare_address(const void *address, const void *item)
{
    const struct fg_stack_mapping *mapping = item;
    return *(const uint64_t *)address < mapping->start ? -1
                                                       : *(const uint64_t *)address >= mapping->end;
}

static const struct fg_stack_mapping *find(const struct fg_stack_mappings *mappings,
                                           uint64_t address)
{
    return mappings->count ? bsearch(&address, mappings->items, mappings->count,
                                     sizeof *mappings->items, compare_address)
                           : NULL;
}

void fg_read_stack(struct fg_stack_mappings *mappings, int32_t pid, int32_t tid, uint64_t top,
                   size_t limit, struct fg_buffer *bytes)
{
    if (mappings->pid != pid || fg_now() - mappings->time > FG_SECOND / 4 || !find(mappings, top))
        list_mappings(mappings, pid, tid);
    const struct fg_stack_mapping *mapping = find(mappings, top);
    if (!mapping || !mapping->is_private_anonymous)
        return;
    size_t size = FG_MIN(limit, mapping->end - top);
    fg_vector_reserve(bytes, bytes->count + size);
    bytes->count += fg_proc_read_memory(tid, top, bytes->items + bytes->count, size);
}
