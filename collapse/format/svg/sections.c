#include "collapse/format/svg/sections.h"

#include "base/base64.h"

#include <zlib.h>

enum { MAX_INFLATED_BYTES = 256 << 20 };

static int inflate_into(struct fg_buffer *bytes, struct fg_buffer *packed, size_t limit)
{
    z_stream stream = {.next_in = (Bytef *)packed->items, .avail_in = (uInt)packed->count};
    int status = inflateInit(&stream);
    while (status == Z_OK && bytes->count <= limit) {
        size_t room = FG_MIN(FG_MAX(bytes->count, 4096), limit + 1 - bytes->count);
        bytes->items = fg_reallocate(bytes->items, bytes->capacity = bytes->count + room, 1);
        stream.next_out = (Bytef *)bytes->items + bytes->count;
        stream.avail_out = (uInt)room;
        status = inflate(&stream, Z_NO_FLUSH);
        bytes->count += room - stream.avail_out;
    }
    inflateEnd(&stream);
    return status;
}

bool fg_sections_add(struct fg_sections *sections, const char *name, const char *base64,
                     struct fg_error *error)
{
    fg_name_id id = fg_names_intern(&sections->names, fg_text_of(name));
    fg_vector_extend(&sections->bytes, (size_t)id + 1);
    struct fg_buffer packed = {0}, *bytes = &sections->bytes.items[id];
    bytes->count = 0;
    int status = fg_base64_decode(&packed, base64)
                     ? inflate_into(bytes, &packed, MAX_INFLATED_BYTES - sections->size)
                     : Z_DATA_ERROR;
    fg_buffer_free(&packed);
    if (status == Z_MEM_ERROR)
        fg_memory_exhausted();
    sections->size += bytes->count;
    if (sections->size > MAX_INFLATED_BYTES)
        return fg_fail(error, "its profile inflates to more than the limit of %d MiB",
                       MAX_INFLATED_BYTES >> 20);
    return status == Z_STREAM_END || fg_section_refuse(name, error);
}

void fg_sections_free(struct fg_sections *sections)
{
    for (size_t i = 0; i < sections->bytes.count; i++)
        fg_buffer_free(&sections->bytes.items[i]);
    free(sections->bytes.items);
    free(sections->edges.items);
    fg_names_free(&sections->names);
}

struct fg_cursor fg_sections_open(const struct fg_sections *sections, const char *name)
{
    fg_name_id id;
    bool found = fg_names_find(&sections->names, fg_text_of(name), &id);
    struct fg_cursor cursor =
        fg_cursor_over(found ? fg_buffer_text(&sections->bytes.items[id]) : FG_TEXT(""), false);
    cursor.overrun = !found;
    return cursor;
}
