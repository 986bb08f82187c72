/* walk.h: reading JSON as a stream, and picking out values by their paths. */
#ifndef FG_JSON_WALK_H
#define FG_JSON_WALK_H

#include "base/stream.h"

/* Receives the text of a number or a string, which is valid until it returns. For an object or an
 * array it is called at the end, with no text. `field` is the path's index in the list. */
typedef bool fg_json_callback(void *context, size_t field, struct fg_text value,
                              struct fg_error *error);

/* Calls back, in input order, for each value at one of the paths, other than true, false and null.
 * A path is written as ".nodes[].id". An error names the byte offset.
 *
 * Arrays are read an element at a time, so memory does not grow with the input. */
bool fg_json_walk(struct fg_stream *stream, const char *const *paths, size_t path_count,
                  fg_json_callback *callback, void *context, struct fg_error *error);

/* Whether the text starts a JSON object. */
bool fg_json_starts_object(struct fg_text head);

/* Reads a number that cannot be negative or have a fraction. */
bool fg_json_to_whole(struct fg_text value, uint64_t *number, struct fg_error *error);

/* Sets the error for a value that is not `expected`, and returns false. */
bool fg_json_refuse(struct fg_text value, const char *expected, struct fg_error *error);

#endif
