#include "collapse/symbol/saved_names.h"

#include "base/cursor.h"

void fg_saved_names_add(struct fg_saved_names *saved, const struct fg_dso *dso, uint64_t place,
                        const struct fg_symbols *location)
{
    struct fg_buffer *entries = &saved->entries;
    fg_buffer_add_varint(entries, fg_names_intern(&saved->texts, fg_text_of(dso->key)));
    fg_buffer_add_varint(entries, place);
    fg_buffer_add_varint(entries, location->function_start);
    fg_buffer_add_varint(entries, location->calls.count);
    for (size_t i = 0; i < location->calls.count; i++)
        fg_buffer_add_varint(entries,
                             fg_names_intern(&saved->texts, location->calls.items[i].symbol));
    saved->count++;
}

void fg_saved_names_encode(const struct fg_saved_names *saved, struct fg_buffer *bytes)
{
    fg_buffer_add_varint(bytes, saved->texts.texts.count);
    for (size_t i = 0; i < saved->texts.texts.count; i++) {
        fg_buffer_add_varint(bytes, saved->texts.texts.items[i].length);
        fg_buffer_add(bytes, saved->texts.texts.items[i]);
    }
    fg_buffer_add(bytes, fg_buffer_text(&saved->entries));
}

/* `location` may be NULL. */
static void take_location(const struct fg_saved_names *saved, struct fg_cursor *cursor,
                          struct fg_symbols *location)
{
    uint64_t start = fg_cursor_varint(cursor), count = fg_cursor_varint(cursor);
    cursor->overrun |= !count;
    if (location) {
        location->function_start = start;
        location->calls.count = 0;
    }
    for (; count && !cursor->overrun; count--) {
        uint64_t id = fg_cursor_varint(cursor);
        cursor->overrun |= id >= saved->texts.texts.count;
        if (location)
            fg_vector_push(&location->calls,
                           (struct fg_symbol){fg_names_text(&saved->texts, (fg_name_id)id)});
    }
}

bool fg_saved_names_decode(struct fg_saved_names *saved, struct fg_text bytes)
{
    struct fg_cursor cursor = fg_cursor_over(bytes, false);
    for (uint64_t count = fg_cursor_varint(&cursor), id = 0; id < count && !cursor.overrun; id++)
        cursor.overrun |=
            fg_names_intern(&saved->texts, fg_cursor_bytes(&cursor, fg_cursor_varint(&cursor))) !=
            id;
    if (cursor.overrun)
        return false;
    fg_buffer_add(&saved->entries, fg_cursor_bytes(&cursor, fg_cursor_left(&cursor)));
    cursor = fg_cursor_over(fg_buffer_text(&saved->entries), false);
    for (; fg_cursor_left(&cursor) && !cursor.overrun; saved->count++) {
        uint64_t key = fg_cursor_varint(&cursor), place = fg_cursor_varint(&cursor);
        fg_map_at(&saved->offsets, fg_hash_pair(key, place))->number =
            (uint64_t)(cursor.at - saved->entries.items);
        take_location(saved, &cursor, NULL);
    }
    return !cursor.overrun;
}

bool fg_saved_names_find(const struct fg_saved_names *saved, const struct fg_dso *dso,
                         uint64_t place, struct fg_symbols *location)
{
    fg_name_id key;
    const union fg_value *offset = fg_names_find(&saved->texts, fg_text_of(dso->key), &key)
                                       ? fg_map_find(&saved->offsets, fg_hash_pair(key, place))
                                       : NULL;
    if (!offset)
        return false;
    struct fg_cursor cursor = fg_cursor_over(fg_buffer_text(&saved->entries), false);
    fg_cursor_bytes(&cursor, offset->number);
    take_location(saved, &cursor, location);
    return true;
}

void fg_saved_names_free(struct fg_saved_names *saved)
{
    fg_names_free(&saved->texts);
    fg_buffer_free(&saved->entries);
    fg_map_free(&saved->offsets);
}
