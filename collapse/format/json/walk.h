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

/* Has the value at a field's path read as if it were at another, as where a format nests. The
 * field's path may have no array but at its end. The callback gets the field twice: with its path
 * as text before the value, and with no text after it. */
struct fg_json_alias {
    size_t field;
    const char *path; /* "" for the document */
};

/* The arguments of fg_json_walk, and what only some formats need. */
struct fg_json_query {
    const char *const *paths;
    size_t path_count;
    fg_json_callback *callback;
    const struct fg_json_alias *aliases;
    size_t alias_count;
    bool wants_literals; /* true and false come as those words, and null as no text */
    bool may_lack_end;   /* a document that is an array may stop after any item or comma */
    bool may_repeat;     /* more objects may follow the first, as where files were joined */
};

bool fg_json_run(struct fg_stream *stream, const struct fg_json_query *query, void *context,
                 struct fg_error *error);

/* For probes: whether a value at one of the paths begins in `head`, which is the start of a
 * document. The list ends with NULL. */
bool fg_json_has_any(struct fg_text head, const char *const *paths);

#define FG_JSON_HAS(head, ...) fg_json_has_any(head, (const char *const[]){__VA_ARGS__, NULL})

/* Whether the text starts a JSON object. */
bool fg_json_starts_object(struct fg_text head);

/* Reads a number that cannot be negative or have a fraction. */
bool fg_json_to_whole(struct fg_text value, uint64_t *number, struct fg_error *error);

/* Times are within this of 0, so that a few can be added or subtracted without overflow. */
#define FG_JSON_MAX_TIME (INT64_MAX / 4)

/* Reads "-12.5" as -12.5 * 10^decimals, rounded. */
bool fg_json_to_time(struct fg_text value, unsigned decimals, int64_t *time,
                     struct fg_error *error);

/* Sets the error for a value that is not `expected`, and returns false. */
bool fg_json_refuse(struct fg_text value, const char *expected, struct fg_error *error);

#endif
