/* payload.h: the numeric fields that a tracepoint's samples carry. */
#ifndef FG_PROCESS_PAYLOAD_H
#define FG_PROCESS_PAYLOAD_H

#include "base/cursor.h"
#include "base/error.h"
#include "base/vector.h"

struct fg_field {
    const char *name;
    uint32_t offset;
    uint8_t size; /* 1, 2, 4 or 8 */
    bool is_signed;
};

struct fg_fields {
    struct fg_field *items;
    size_t count, capacity;
};

struct fg_payload {
    const struct fg_fields *fields; /* NULL unless it is a tracepoint of a known format */
    struct fg_cursor bytes;
};

/* Fails if there is no such field, or the bytes end before it. */
bool fg_payload_read(const struct fg_payload *payload, const char *name, int64_t *value);

/* Fails, listing the choices, unless the event has the field that --weight names. */
bool fg_fields_check_weight(const struct fg_fields *fields, struct fg_text event, const char *name,
                            struct fg_error *error);

#endif
