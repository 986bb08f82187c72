/* json.h: writing JSON as a stream. It is valid whatever bytes the strings hold.
 *
 * `key` is NULL for the root and for the items of an array. */
#ifndef FG_EXPORT_JSON_H
#define FG_EXPORT_JSON_H

#include "base/buffer.h"

#include <stdio.h>

struct fg_json {
    FILE *stream;
    bool indented;
    unsigned depth;
    bool has_items; /* the innermost open container is not empty */
    struct fg_buffer printable;
};

void fg_json_begin(struct fg_json *json, FILE *stream, bool indented);
void fg_json_end(struct fg_json *json);

void fg_json_open_object(struct fg_json *json, const char *key);
void fg_json_close_object(struct fg_json *json);
void fg_json_open_array(struct fg_json *json, const char *key);
void fg_json_close_array(struct fg_json *json);

void fg_json_string(struct fg_json *json, const char *key, struct fg_text text);
/* value / 10^decimals, exactly. */
void fg_json_fixed(struct fg_json *json, const char *key, uint64_t value, unsigned decimals);
void fg_json_real(struct fg_json *json, const char *key, double value);
void fg_json_boolean(struct fg_json *json, const char *key, bool value);

#endif
