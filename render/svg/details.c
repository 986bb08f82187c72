#include "render/svg/details.h"

void fg_encode_owners(struct fg_buffer *section, const struct fg_document *document,
                      const struct fg_ownership *owners)
{
    const struct fg_tree *tree = document->tree;
    uint32_t *nodes = FG_NEW(uint32_t, fg_profile_stack_count(document->subject->profile));
    for (uint32_t node = 0; node < tree->count; node++)
        nodes[tree->nodes[node].stack] = node;
    for (uint32_t node = 0; node < tree->count; node++) {
        fg_stack_id owner = owners[tree->nodes[node].stack].owner;
        fg_buffer_add_varint(section, owner ? node + 1 - nodes[owner] : 0);
    }
    for (uint32_t node = 0; node < tree->count; node++) {
        fg_stack_id waker = owners[tree->nodes[node].stack].waker;
        fg_buffer_add_varint(section, waker ? node + 1 - nodes[waker] : 0);
    }
    for (uint32_t node = 0; node < tree->count; node++)
        fg_buffer_add_varint(section, owners[tree->nodes[node].stack].kind);
    free(nodes);
}

void fg_encode_calls(struct fg_buffer *section, const struct fg_document *document)
{
    const struct fg_call *calls = document->subject->profile->calls.items;
    size_t count = document->subject->profile->calls.count;
    fg_buffer_add_varint(section, count);
    for (size_t i = 0; i < count; i++)
        fg_buffer_add_varint(section, calls[i].time - (i ? calls[i - 1].time : 0));
    for (size_t i = 0; i < count; i++)
        fg_buffer_add_varint(section, calls[i].duration);
    for (size_t i = 0; i < count; i++)
        fg_buffer_add_varint(section, calls[i].count);
    for (size_t i = 0; i < count; i++)
        fg_buffer_add_varint(section, document->used.numbers[calls[i].function]);
}

void fg_encode_levels(struct fg_buffer *section, const struct fg_profile *profile)
{
    const struct fg_level *levels = profile->levels.items;
    fg_buffer_add_varint(section, profile->levels.count);
    for (size_t i = 0; i < profile->levels.count; i++)
        fg_buffer_add_varint(section, levels[i].time - (i ? levels[i - 1].time : 0));
    for (size_t i = 0; i < profile->levels.count; i++)
        fg_buffer_add_varint(section, levels[i].bytes);
}
