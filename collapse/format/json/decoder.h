/* decoder.h: JSON strings and array elements, parsed by json-c.
 *
 * json-c allocates every value, which is too slow for millions of elements. But the elements of a
 * profile differ mostly in their numbers and strings. So an element is split into those scalars
 * and its shape, such as {"type":"","frame":0,"at":0}, and json-c parses each distinct shape and
 * each distinct string once. Both caches are bounded. */
#ifndef FG_JSON_DECODER_H
#define FG_JSON_DECODER_H

#include "collapse/format/json/path.h"

enum { FG_JSON_MAX_ELEMENT_SIZE = 4096, FG_JSON_MAX_ELEMENT_DEPTH = 16 };

struct fg_json_decoder;

/* A number or a string as it is written, or the end of a container, which has no text. */
struct fg_json_value {
    size_t field;
    struct fg_text token;
};

struct fg_json_element {
    /* In input order: every number and string, and the end of every container. */
    const struct fg_json_value *values;
    size_t count;
    const char *end; /* of the element, or of what was examined before a failure */
};

struct fg_json_decoder *fg_json_decoder_new(struct fg_json_paths wanted);
void fg_json_decoder_free(struct fg_json_decoder *decoder);

/* Decodes a string token, quotes included. The text is valid until the next call of this function.
 * Fails if an escape is invalid. */
bool fg_json_decode_string(struct fg_json_decoder *decoder, struct fg_text token,
                           struct fg_text *text);

/* Decodes the object that starts `input`. The values are valid until the next call of this
 * function. Fails if the object is malformed, is beyond the limits above, or has keys that json-c
 * does not preserve, such as duplicates. */
bool fg_json_decode_element(struct fg_json_decoder *decoder, struct fg_json_path path,
                            struct fg_text input, struct fg_json_element *element);

#endif
