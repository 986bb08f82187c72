#include "symbol/saved_symbols.h"

#include "base/cursor.h"

void fg_saved_symbols_add(struct fg_saved_symbols *saved, const char *dso_key, uint64_t offset,
                          const struct fg_symbols *symbols)
{
    struct fg_buffer *entries = &saved->entries;
    fg_buffer_add_varint(entries, fg_names_intern(&saved->texts, fg_text_of(dso_key)));
    fg_buffer_add_varint(entries, offset);
    fg_buffer_add_varint(entries, symbols->function_start);
    fg_buffer_add_varint(entries, symbols->calls.count);
    for (size_t i = 0; i < symbols->calls.count; i++) {
        const struct fg_symbol *symbol = &symbols->calls.items[i];
        fg_buffer_add_varint(entries, fg_names_intern(&saved->texts, symbol->name));
        fg_buffer_add_varint(
            entries,
            symbol->file ? fg_names_intern(&saved->texts, fg_text_of(symbol->file)) + 1 : 0);
        fg_buffer_add_varint(entries, symbol->line);
    }
    saved->count++;
}

void fg_saved_symbols_encode(const struct fg_saved_symbols *saved, struct fg_buffer *bytes)
{
    fg_buffer_add_varint(bytes, saved->texts.texts.count);
    for (size_t i = 0; i < saved->texts.texts.count; i++) {
        fg_buffer_add_varint(bytes, saved->texts.texts.items[i].length);
        fg_buffer_add(bytes, saved->texts.texts.items[i]);
    }
    fg_buffer_add(bytes, fg_buffer_text(&saved->entries));
}

/* `symbols` may be NULL. */
static void take_symbols(const struct fg_saved_symbols *saved, struct fg_cursor *cursor,
                         struct fg_symbols *symbols)
{
    uint64_t start = fg_cursor_varint(cursor), count = fg_cursor_varint(cursor);
    cursor->overrun |= !count;
    if (symbols) {
        symbols->function_start = start;
        symbols->calls.count = 0;
    }
    for (; count && !cursor->overrun; count--) {
        uint64_t id = fg_cursor_varint(cursor);
        uint64_t file = saved->lacks_lines ? 0 : fg_cursor_varint(cursor);
        uint64_t line = saved->lacks_lines ? 0 : fg_cursor_varint(cursor);
        const struct fg_names *texts = &saved->texts;
        cursor->overrun |= id >= texts->texts.count || file > texts->texts.count;
        if (symbols)
            fg_vector_push(
                &symbols->calls,
                (struct fg_symbol){.name = fg_names_text(texts, (fg_name_id)id),
                                   .file = file ? fg_names_text(texts, (fg_name_id)file - 1).data
                                                : NULL,
                                   .line = (unsigned)line});
    }
}

bool fg_saved_symbols_decode(struct fg_saved_symbols *saved, struct fg_text bytes)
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
        uint64_t key = fg_cursor_varint(&cursor), offset = fg_cursor_varint(&cursor);
        fg_map_at(&saved->positions, fg_hash_pair(key, offset))->number =
            (uint64_t)(cursor.at - saved->entries.items);
        take_symbols(saved, &cursor, NULL);
    }
    return !cursor.overrun;
}

bool fg_saved_symbols_find(const struct fg_saved_symbols *saved, const char *dso_key,
                           uint64_t offset, struct fg_symbols *symbols)
{
    fg_name_id key;
    const union fg_value *entry = fg_names_find(&saved->texts, fg_text_of(dso_key), &key)
                                      ? fg_map_find(&saved->positions, fg_hash_pair(key, offset))
                                      : NULL;
    if (!entry)
        return false;
    struct fg_cursor cursor = fg_cursor_over(fg_buffer_text(&saved->entries), false);
    fg_cursor_bytes(&cursor, entry->number);
    take_symbols(saved, &cursor, symbols);
    return true;
}

void fg_saved_symbols_free(struct fg_saved_symbols *saved)
{
    fg_names_free(&saved->texts);
    fg_buffer_free(&saved->entries);
    fg_map_free(&saved->positions);
}
