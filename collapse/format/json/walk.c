#include "collapse/format/json/walk.h"

#include "base/buffer.h"

#include <inttypes.h>
#include <yajl/yajl_parse.h>

enum { BLOCK_SIZE = 1024 * 1024, MAX_DEPTH = 100, EXCERPT_LENGTH = 40 };

#define NO_FIELD SIZE_MAX

/* An object or an array that is open. */
struct level {
    size_t path_length, field;
};

struct walk {
    const char *const *paths;
    size_t path_count;
    fg_json_taker *take;
    void *context;
    struct fg_error *error;

    struct fg_buffer path; /* of the next value */
    size_t field;          /* likewise */
    struct level levels[MAX_DEPTH];
    size_t depth;
};

static void extend_path(struct walk *walk, struct fg_text separator, struct fg_text key)
{
    walk->path.count = walk->levels[walk->depth - 1].path_length;
    fg_buffer_add(&walk->path, separator);
    fg_buffer_add(&walk->path, key);
    walk->field = NO_FIELD;
    for (size_t i = 0; i < walk->path_count; i++) {
        if (fg_text_is(fg_buffer_text(&walk->path), walk->paths[i]))
            walk->field = i;
    }
}

static int on_number(void *context, const char *text, size_t length)
{
    struct walk *walk = context;
    return walk->field == NO_FIELD ||
           walk->take(walk->context, walk->field, (struct fg_text){text, length}, walk->error);
}

static int on_string(void *context, const unsigned char *text, size_t length)
{
    return on_number(context, (const char *)text, length);
}

static int on_key(void *context, const unsigned char *key, size_t length)
{
    extend_path(context, FG_TEXT("."), (struct fg_text){(const char *)key, length});
    return true;
}

static int on_object(void *context)
{
    struct walk *walk = context;
    if (walk->depth == MAX_DEPTH)
        return fg_fail(walk->error, "it is nested deeper than the limit of %d", MAX_DEPTH);
    walk->levels[walk->depth++] = (struct level){walk->path.count, walk->field};
    return true;
}

static int on_array(void *context)
{
    if (!on_object(context))
        return false;
    extend_path(context, FG_TEXT("[]"), FG_TEXT(""));
    return true;
}

static int on_end(void *context)
{
    struct walk *walk = context;
    struct level level = walk->levels[--walk->depth];
    walk->path.count = level.path_length;
    walk->field = level.field;
    return on_number(walk, "", 0);
}

static void explain(yajl_handle parser, struct fg_error *error)
{
    unsigned char *message = fg_allocated(yajl_get_error(parser, false, NULL, 0));
    struct fg_text cause = fg_text_of((const char *)message);
    fg_text_take_until(&cause, ':');
    cause = fg_text_trim(fg_text_take_until(&cause, '\n'));
    fg_text_drop_suffix(&cause, ".");
    fg_error_set(error, "its JSON is damaged (%.*s); save the profile again", FG_PRINTED(cause));
    yajl_free_error(parser, message);
}

static bool parse(yajl_handle parser, struct fg_stream *source, struct fg_error *error)
{
    for (uint64_t offset = 0;;) {
        struct fg_text block;
        if (!fg_stream_peek(source, BLOCK_SIZE, &block, error))
            return false;
        yajl_status status =
            block.length ? yajl_parse(parser, (const unsigned char *)block.data, block.length)
                         : yajl_complete_parse(parser);
        if (status == yajl_status_error)
            explain(parser, error);
        if (status != yajl_status_ok) {
            offset += FG_MIN(yajl_get_bytes_consumed(parser), block.length);
            fg_error_locate(error, "byte %" PRIu64, offset);
        }
        if (status != yajl_status_ok || !block.length)
            return status == yajl_status_ok;
        fg_stream_drop(source, block.length);
        offset += block.length;
    }
}

bool fg_json_walk(struct fg_stream *source, const char *const *paths, size_t path_count,
                  fg_json_taker *take, void *context, struct fg_error *error)
{
    static const yajl_callbacks callbacks = {
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_end,
        .yajl_start_array = on_array,
        .yajl_end_array = on_end,
    };
    struct walk walk = {paths, path_count, take, context, error, .field = NO_FIELD};
    yajl_handle parser = fg_allocated(yajl_alloc(&callbacks, NULL, &walk));
    yajl_config(parser, yajl_dont_validate_strings, true);
    bool done = parse(parser, source, error);
    yajl_free(parser);
    fg_buffer_free(&walk.path);
    return done;
}

bool fg_json_starts_object(struct fg_text head)
{
    for (const char *wanted = "{\""; *wanted; head = fg_text_from(head, head.data + 1)) {
        if (head.length && head.data[0] == *wanted)
            wanted++;
        else if (!head.length || !(fg_is_blank(head.data[0]) || head.data[0] == '\n'))
            return false;
    }
    return true;
}

bool fg_json_to_whole(struct fg_text value, uint64_t *number, struct fg_error *error)
{
    return fg_text_to_decimal(value, number) || fg_json_refuse(value, "a whole number", error);
}

bool fg_json_refuse(struct fg_text value, const char *expected, struct fg_error *error)
{
    value.length = FG_MIN(value.length, EXCERPT_LENGTH);
    return fg_fail(error, "it has \"%.*s\" where %s belongs; save the profile again",
                   FG_PRINTED(value), expected);
}
