#include "base/stack_memory.h"

#include "base/number.h"
#include "base/proc.h"

static void list_mappings(struct fg_stack_mappings *mappings, int32_t pid, int32_t tid)
{
    struct fg_buffer buffer = {0};
    mappings->count = 0;
    struct fg_text maps = fg_proc_read(&buffer, "/proc/%d/maps", tid);
    for (struct fg_proc_mapping mapping; fg_proc_next_any_mapping(&maps, &mapping);) {
        if (mapping.is_writable)
            fg_vector_push(mappings,
                           (struct fg_stack_mapping){mapping.start, mapping.end,
                                                     mapping.is_private && !mapping.inode});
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
