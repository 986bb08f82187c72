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

static void take_symbols(const struct fg_names *texts, struct fg_cursor *cursor, bool has_lines,
                         struct fg_symbols *symbols)
{
    symbols->function_start = fg_cursor_varint(cursor);
    symbols->calls.count = 0;
    uint64_t count = fg_cursor_varint(cursor);
    cursor->overrun |= !count;
    for (; count && !cursor->overrun; count--) {
        uint64_t id = fg_cursor_varint(cursor);
        uint64_t file = has_lines ? fg_cursor_varint(cursor) : 0;
        uint64_t line = has_lines ? fg_cursor_varint(cursor) : 0;
        cursor->overrun |= id >= texts->texts.count || file > texts->texts.count;
        if (!cursor->overrun)
            fg_vector_push(
                &symbols->calls,
                (struct fg_symbol){.name = fg_names_text(texts, (fg_name_id)id),
                                   .file = file ? fg_names_text(texts, (fg_name_id)file - 1).data
                                                : NULL,
                                   .line = (unsigned)line});
    }
}

bool fg_saved_symbols_decode(struct fg_saved_symbols *saved, struct fg_text bytes, bool has_lines)
{
    struct fg_cursor cursor = fg_cursor_over(bytes, false);
    struct fg_names texts = {0};
    struct fg_symbols symbols = {0};
    for (uint64_t count = fg_cursor_varint(&cursor), id = 0; id < count && !cursor.overrun; id++)
        cursor.overrun |=
            fg_names_intern(&texts, fg_cursor_bytes(&cursor, fg_cursor_varint(&cursor))) != id;
    while (fg_cursor_left(&cursor) && !cursor.overrun) {
        uint64_t id = fg_cursor_varint(&cursor), offset = fg_cursor_varint(&cursor);
        take_symbols(&texts, &cursor, has_lines, &symbols);
        if (cursor.overrun || id >= texts.texts.count)
            continue;
        struct fg_text key = fg_names_text(&texts, (fg_name_id)id);
        fg_map_at(&saved->positions, fg_hash_pair(fg_names_intern(&saved->texts, key), offset))
            ->number = saved->entries.count;
        fg_saved_symbols_add(saved, key.data, offset, &symbols);
    }
    free(symbols.calls.items);
    fg_names_free(&texts);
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
    fg_cursor_varint(&cursor); /* the key */
    fg_cursor_varint(&cursor); /* the offset */
    take_symbols(&saved->texts, &cursor, true, symbols);
    return true;
}

void fg_saved_symbols_free(struct fg_saved_symbols *saved)
{
    fg_names_free(&saved->texts);
    fg_buffer_free(&saved->entries);
    fg_map_free(&saved->positions);
}
