/* records.h: a JFR chunk's events and constants, decoded as its metadata describes them. */
#ifndef FG_JFR_RECORDS_H
#define FG_JFR_RECORDS_H

#include "base/buffer.h"
#include "collapse/format/jfr/chunk.h"
#include "collapse/format/jfr/metadata.h"

/* A value for each field: an integer, a constant's key, or else the field's offset in the chunk. */
struct fg_jfr_values {
    uint64_t *items;
    size_t count, capacity;
};

/* An event, a constant or an item of an array. One that is missing has no type, and no fields. */
struct fg_jfr_record {
    const struct fg_jfr_type *type;
    const uint64_t *values;
};

struct fg_jfr_records {
    struct fg_jfr_chunk chunk;
    struct fg_jfr_metadata metadata;
    struct fg_map *pools; /* by a type's index: from a key to its first value in `constants` */
    struct fg_jfr_values constants;
};

/* Reads the chunk's metadata and constants, and checks that its events follow one another. Returns
 * what is damaged, or NULL. The records must be freed either way. */
const char *fg_jfr_records_load(struct fg_jfr_records *records, const struct fg_jfr_chunk *chunk);
void fg_jfr_records_free(struct fg_jfr_records *records);

/* Returns NULL for metadata, a checkpoint, or a type that is not declared. */
static inline const struct fg_jfr_type *fg_jfr_event_type(const struct fg_jfr_records *records,
                                                          struct fg_jfr_event event)
{
    return event.type_id > FG_JFR_CHECKPOINT_EVENT
               ? fg_jfr_find_type(&records->metadata, event.type_id)
               : NULL;
}

/* Takes a record, whose values replace those in `values`. If it is damaged, it is missing and the
 * cursor's `overrun` is set. */
struct fg_jfr_record fg_jfr_take_record(const struct fg_jfr_records *records,
                                        const struct fg_jfr_type *type, struct fg_cursor *cursor,
                                        struct fg_jfr_values *values);

static inline bool fg_jfr_has(struct fg_jfr_record record, enum fg_jfr_field_name name)
{
    return record.type && record.type->positions[name];
}

/* Each of the following gives 0 or nothing for a field that is missing or of another kind. */

/* An integer, a boolean, or the key of a constant. */
int64_t fg_jfr_integer(struct fg_jfr_record record, enum fg_jfr_field_name name);

/* In nanoseconds. */
uint64_t fg_jfr_duration(const struct fg_jfr_records *records, struct fg_jfr_record record,
                         enum fg_jfr_field_name name);

struct fg_jfr_record fg_jfr_constant(const struct fg_jfr_records *records,
                                     struct fg_jfr_record record, enum fg_jfr_field_name name);

/* A string, or a constant that only wraps one, as a symbol does. It replaces what `text` held. */
struct fg_text fg_jfr_string(const struct fg_jfr_records *records, struct fg_jfr_record record,
                             enum fg_jfr_field_name name, struct fg_buffer *text);

/* An array of records, for fg_jfr_take_record. */
struct fg_jfr_array {
    const struct fg_jfr_type *type;
    size_t count;
    struct fg_cursor items;
};

struct fg_jfr_array fg_jfr_array(const struct fg_jfr_records *records, struct fg_jfr_record record,
                                 enum fg_jfr_field_name name);

#endif
