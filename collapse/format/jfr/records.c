#include "collapse/format/jfr/records.h"

#include "collapse/format/jfr/encoding.h"

/* Of records within records, and of constants that wrap one another. */
enum { MAX_DEPTH = 16 };

static uint64_t offset_of(const struct fg_jfr_records *records, const struct fg_cursor *cursor)
{
    return (uint64_t)(cursor->at - records->chunk.bytes.data);
}

static struct fg_cursor cursor_at(const struct fg_jfr_records *records, uint64_t offset)
{
    struct fg_cursor cursor = fg_cursor_over(records->chunk.bytes, false);
    fg_cursor_bytes(&cursor, offset);
    return cursor;
}

static uint64_t take_field(const struct fg_jfr_records *records, const struct fg_jfr_field *field,
                           struct fg_cursor *cursor, unsigned depth);

/* Every value takes at least a byte, so the chunk's size bounds the work. */
static uint64_t take_value(const struct fg_jfr_records *records, const struct fg_jfr_type *type,
                           struct fg_cursor *cursor, unsigned depth)
{
    uint64_t offset = offset_of(records, cursor);
    switch (type->form) {
    case FG_JFR_BYTE:
        return fg_cursor_u8(cursor);
    case FG_JFR_INT:
        return (uint64_t)(int32_t)fg_jfr_take_number(cursor);
    case FG_JFR_LONG:
        return fg_jfr_take_number(cursor);
    case FG_JFR_FLOAT:
    case FG_JFR_DOUBLE:
        fg_cursor_bytes(cursor, type->form == FG_JFR_FLOAT ? 4 : 8);
        break;
    case FG_JFR_STRING:
        fg_jfr_skip_string(cursor);
        break;
    case FG_JFR_STRUCT:
        cursor->overrun |= !type->fields.count || depth > MAX_DEPTH;
        for (size_t i = 0; i < type->fields.count && !cursor->overrun; i++)
            take_field(records, &type->fields.items[i], cursor, depth + 1);
        break;
    }
    return offset;
}

static uint64_t take_field(const struct fg_jfr_records *records, const struct fg_jfr_field *field,
                           struct fg_cursor *cursor, unsigned depth)
{
    uint64_t offset = offset_of(records, cursor), value = 0;
    if (!field->type && !field->is_pooled) {
        cursor->overrun = true;
        return 0;
    }
    for (size_t left = field->is_array ? fg_jfr_take_count(cursor) : 1; left && !cursor->overrun;
         left--)
        value = field->is_pooled ? fg_jfr_take_number(cursor)
                                 : take_value(records, field->type, cursor, depth);
    return field->is_array ? offset : value;
}

static void append_values(const struct fg_jfr_records *records, const struct fg_jfr_type *type,
                          struct fg_cursor *cursor, struct fg_jfr_values *values)
{
    if (type->form != FG_JFR_STRUCT) {
        fg_vector_push(values, take_value(records, type, cursor, 0));
        return;
    }
    for (size_t i = 0; i < type->fields.count && !cursor->overrun; i++)
        fg_vector_push(values, take_field(records, &type->fields.items[i], cursor, 0));
}

struct fg_jfr_record fg_jfr_take_record(const struct fg_jfr_records *records,
                                        const struct fg_jfr_type *type, struct fg_cursor *cursor,
                                        struct fg_jfr_values *values)
{
    values->count = 0;
    append_values(records, type, cursor, values);
    cursor->overrun |= type->form != FG_JFR_STRUCT;
    return (struct fg_jfr_record){cursor->overrun ? NULL : type, values->items};
}

/* A key can come again, as that of a renamed thread does. The first counts, as in jfr print. */
static void take_pool(struct fg_jfr_records *records, struct fg_cursor *cursor)
{
    const struct fg_jfr_type *type =
        fg_jfr_find_type(&records->metadata, fg_jfr_take_number(cursor));
    size_t count = fg_jfr_take_count(cursor);
    cursor->overrun |= count && !type;
    for (; type && count && !cursor->overrun; count--) {
        struct fg_map *pool = &records->pools[type->index];
        uint64_t key = fg_jfr_take_number(cursor);
        size_t first = records->constants.count;
        append_values(records, type, cursor, &records->constants);
        if (fg_map_find(pool, key) || records->constants.count == first)
            records->constants.count = first;
        else
            fg_map_at(pool, key)->number = first;
    }
}

static bool take_checkpoint(struct fg_jfr_records *records, struct fg_cursor event)
{
    fg_jfr_take_number(&event); /* the start time */
    fg_jfr_take_number(&event); /* the duration */
    fg_jfr_take_number(&event); /* the distance to the previous checkpoint */
    fg_cursor_u8(&event);       /* what it was written for */
    for (size_t left = fg_jfr_take_count(&event); left && !event.overrun; left--)
        take_pool(records, &event);
    return !event.overrun;
}

const char *fg_jfr_records_load(struct fg_jfr_records *records, const struct fg_jfr_chunk *chunk)
{
    *records = (struct fg_jfr_records){.chunk = *chunk};
    struct fg_cursor events = cursor_at(records, chunk->metadata_offset);
    struct fg_jfr_event event;
    if (!fg_jfr_next_event(&events, &event) || event.type_id != FG_JFR_METADATA_EVENT ||
        !fg_jfr_metadata_parse(&records->metadata, event.body))
        return "metadata";
    records->pools = FG_NEW(struct fg_map, records->metadata.types.count);
    for (events = fg_jfr_events_of(chunk); fg_jfr_next_event(&events, &event);) {
        if (event.type_id == FG_JFR_CHECKPOINT_EVENT && !take_checkpoint(records, event.body))
            return "constants";
    }
    return events.overrun ? "events" : NULL;
}

void fg_jfr_records_free(struct fg_jfr_records *records)
{
    for (size_t i = 0; records->pools && i < records->metadata.types.count; i++)
        fg_map_free(&records->pools[i]);
    free(records->pools);
    free(records->constants.items);
    fg_jfr_metadata_free(&records->metadata);
}

/* Returns NULL unless the record has the field, and its type is known. */
static const struct fg_jfr_field *find_field(struct fg_jfr_record record,
                                             enum fg_jfr_field_name name, uint64_t *value)
{
    if (!fg_jfr_has(record, name))
        return NULL;
    size_t index = record.type->positions[name] - 1;
    *value = record.values[index];
    return record.type->fields.items[index].type ? &record.type->fields.items[index] : NULL;
}

int64_t fg_jfr_integer(struct fg_jfr_record record, enum fg_jfr_field_name name)
{
    uint64_t value;
    const struct fg_jfr_field *field = find_field(record, name, &value);
    if (!field || field->is_array)
        return 0;
    enum fg_jfr_form form = field->type->form;
    bool is_integer = form == FG_JFR_BYTE || form == FG_JFR_INT || form == FG_JFR_LONG;
    return is_integer || field->is_pooled ? (int64_t)value : 0;
}

uint64_t fg_jfr_duration(const struct fg_jfr_records *records, struct fg_jfr_record record,
                         enum fg_jfr_field_name name)
{
    uint64_t value;
    const struct fg_jfr_field *field = find_field(record, name, &value);
    int64_t length = fg_jfr_integer(record, name);
    if (!field || length <= 0)
        return 0;
    if (!field->time_unit)
        return fg_jfr_length_of(&records->chunk, length);
    return FG_MIN(value, (uint64_t)INT64_MAX / field->time_unit) * field->time_unit;
}

static struct fg_jfr_record look_up(const struct fg_jfr_records *records,
                                    const struct fg_jfr_type *type, uint64_t key)
{
    const union fg_value *first = fg_map_find(&records->pools[type->index], key);
    return first ? (struct fg_jfr_record){type, records->constants.items + first->number}
                 : (struct fg_jfr_record){0};
}

struct fg_jfr_record fg_jfr_constant(const struct fg_jfr_records *records,
                                     struct fg_jfr_record record, enum fg_jfr_field_name name)
{
    uint64_t key;
    const struct fg_jfr_field *field = find_field(record, name, &key);
    return field && field->is_pooled && !field->is_array && field->type->form == FG_JFR_STRUCT
               ? look_up(records, field->type, key)
               : (struct fg_jfr_record){0};
}

/* Appends the string that a field's value stands for. */
static void add_string(const struct fg_jfr_records *records, struct fg_jfr_field field,
                       uint64_t value, struct fg_buffer *text)
{
    for (unsigned depth = 0; depth < MAX_DEPTH && field.type && !field.is_array; depth++) {
        const struct fg_jfr_type *type = field.type;
        if (!field.is_pooled) {
            if (type->form != FG_JFR_STRING ||
                fg_jfr_add_string(text, cursor_at(records, value), &value))
                return;
            field.is_pooled = true;
            continue;
        }
        struct fg_jfr_record constant = look_up(records, type, value);
        if (!constant.type)
            return;
        value = constant.values[0];
        field = type->form == FG_JFR_STRUCT ? type->fields.items[0]
                                            : (struct fg_jfr_field){.type = type};
    }
}

struct fg_text fg_jfr_string(const struct fg_jfr_records *records, struct fg_jfr_record record,
                             enum fg_jfr_field_name name, struct fg_buffer *text)
{
    uint64_t value;
    const struct fg_jfr_field *field = find_field(record, name, &value);
    text->count = 0;
    if (field)
        add_string(records, *field, value, text);
    return fg_buffer_text(text);
}

struct fg_jfr_array fg_jfr_array(const struct fg_jfr_records *records, struct fg_jfr_record record,
                                 enum fg_jfr_field_name name)
{
    uint64_t offset;
    const struct fg_jfr_field *field = find_field(record, name, &offset);
    if (!field || !field->is_array || field->is_pooled || field->type->form != FG_JFR_STRUCT)
        return (struct fg_jfr_array){0};
    struct fg_jfr_array array = {.type = field->type, .items = cursor_at(records, offset)};
    array.count = fg_jfr_take_count(&array.items);
    return array;
}
