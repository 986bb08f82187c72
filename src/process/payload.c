#include "process/payload.h"

#include "base/buffer.h"

static const struct fg_field *find_field(const struct fg_fields *fields, const char *name)
{
    for (size_t i = 0; fields && i < fields->count; i++) {
        if (!strcmp(fields->items[i].name, name))
            return &fields->items[i];
    }
    return NULL;
}

bool fg_payload_read(const struct fg_payload *payload, const char *name, int64_t *value)
{
    const struct fg_field *field = find_field(payload->fields, name);
    if (!field)
        return false;
    struct fg_cursor cursor = payload->bytes;
    fg_cursor_bytes(&cursor, field->offset);
    uint64_t bits = field->size == 8   ? fg_cursor_u64(&cursor)
                    : field->size == 4 ? fg_cursor_u32(&cursor)
                    : field->size == 2 ? fg_cursor_u16(&cursor)
                                       : fg_cursor_u8(&cursor);
    uint64_t sign = field->is_signed ? 1ULL << (8 * field->size - 1) : 0;
    *value = (int64_t)((bits ^ sign) - sign);
    return !cursor.overrun;
}

bool fg_fields_check_weight(const struct fg_fields *fields, struct fg_text event, const char *name,
                            struct fg_error *error)
{
    if (find_field(fields, name))
        return true;
    struct fg_buffer list = {0};
    for (size_t i = 0; fields && i < fields->count; i++)
        fg_buffer_printf(&list, "%s%s", i ? ", " : "", fields->items[i].name);
    fg_error_set(error, "%.*s has no field '%s' for --weight; %s%s", FG_PRINTED(event), name,
                 list.count ? "its numbers are " : "only tracepoints have fields",
                 fg_buffer_string(&list));
    fg_buffer_free(&list);
    return false;
}
