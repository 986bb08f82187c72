/* walk.h: reading JSON as a stream, and picking out values by their paths. */
#ifndef FG_JSON_WALK_H
#define FG_JSON_WALK_H

#include "base/stream.h"

/* Takes the text of a number or a string, which is good until it returns. For an object or an
 * array it is called at the end, with no text. `field` is the path's place in the list. */
typedef bool fg_json_taker(void *context, size_t field, struct fg_text value,
                           struct fg_error *error);

/* Hands over, in the input's order, each value at one of the paths. A path is written as
 * ".nodes[].id". An error names the offset. */
bool fg_json_walk(struct fg_stream *source, const char *const *paths, size_t path_count,
                  fg_json_taker *take, void *context, struct fg_error *error);

/* Whether the text starts a JSON object. */
bool fg_json_starts_object(struct fg_text head);

/* Reads a number that cannot be negative or have a fraction. */
bool fg_json_to_whole(struct fg_text value, uint64_t *number, struct fg_error *error);

/* Sets the error for a value that is not `expected`, and returns false. */
bool fg_json_refuse(struct fg_text value, const char *expected, struct fg_error *error);

#endif
