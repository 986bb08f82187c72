#include "collapse/format/json/walk.h"

#include "base/memory.h"
#include "collapse/format/json/decoder.h"
#include "collapse/format/json/token.h"

#include <inttypes.h>

enum {
    BLOCK_SIZE = 256 * 1024,
    MAX_TOKEN_SIZE = 64 * 1024 * 1024,
    MAX_DEPTH = 1000, /* V8 keeps 255 frames, and its older format takes two levels for each */
};

struct walk {
    const struct fg_json_query *query;
    struct fg_json_paths wanted;
    void *context;
    struct fg_json_decoder *decoder;
    struct fg_error *error;

    struct fg_stream *stream;
    const char *start, *at, *end; /* the peeked block, and the position in it */
    uint64_t start_offset;
    bool is_last_block, read_failed;

    size_t depth;
    /* The decoder examined the input up to this offset and declined it. Not trying again before
     * there keeps the time linear. */
    uint64_t declined_until;
};

static bool walk_value(struct walk *walk, struct fg_json_path path);

static uint64_t offset_of(const struct walk *walk, const char *position)
{
    return walk->start_offset + (uint64_t)(position - walk->start);
}

static bool damaged(struct walk *walk, const char *cause)
{
    return fg_fail(walk->error, "its JSON is damaged (%s); save the profile again",
                   walk->at == walk->end ? "it is cut short" : cause);
}

/* Starts a new block of `size` bytes at the current position. */
static bool refill(struct walk *walk, size_t size)
{
    fg_stream_drop(walk->stream, (size_t)(walk->at - walk->start));
    walk->start_offset = offset_of(walk, walk->at);
    struct fg_text block;
    walk->read_failed = !fg_stream_peek(walk->stream, size, &block, walk->error);
    if (walk->read_failed)
        return false;
    walk->start = walk->at = block.data;
    walk->end = fg_text_end(block);
    walk->is_last_block = block.length < size;
    return true;
}

/* Skips white space. The block then holds a whole element, or the rest of the input. */
static inline bool advance(struct walk *walk)
{
    for (;;) {
        walk->at = fg_json_skip_space(walk->at, walk->end);
        if (walk->end - walk->at >= FG_JSON_MAX_ELEMENT_SIZE || walk->is_last_block)
            return true;
        if (!refill(walk, BLOCK_SIZE))
            return false;
    }
}

static bool is_at(const struct walk *walk, char byte)
{
    return walk->at < walk->end && *walk->at == byte;
}

static bool consume(struct walk *walk, char byte)
{
    bool found = is_at(walk, byte);
    walk->at += found;
    return found;
}

/* For a token that reaches the end of the block. */
static bool grow_block(struct walk *walk)
{
    size_t length = (size_t)(walk->end - walk->at);
    if (length > MAX_TOKEN_SIZE)
        return fg_fail(walk->error, "a string or a number is longer than the limit of %d MiB",
                       MAX_TOKEN_SIZE >> 20);
    return refill(walk, FG_MIN(length * 2 + BLOCK_SIZE, MAX_TOKEN_SIZE + 1));
}

static bool read_string(struct walk *walk, struct fg_text *token)
{
    const char *stop;
    while ((stop = fg_json_skip_string(walk->at, walk->end)) == walk->end && !walk->is_last_block) {
        if (!grow_block(walk))
            return false;
    }
    const char *start = walk->at;
    walk->at = stop;
    if (!consume(walk, '"'))
        return damaged(walk, "a string has a control character");
    *token = fg_text_between(start, walk->at);
    return true;
}

static bool read_number(struct walk *walk, struct fg_text *token)
{
    for (;;) {
        const char *stop = walk->at;
        bool is_valid = fg_json_skip_number(&stop, walk->end);
        if (stop < walk->end || walk->is_last_block) {
            *token = fg_text_between(walk->at, stop);
            walk->at = stop;
            return is_valid || damaged(walk, "a number lacks a digit");
        }
        if (!grow_block(walk))
            return false;
    }
}

static bool decode_string(struct walk *walk, struct fg_text token, struct fg_text *text)
{
    if (fg_json_decode_string(walk->decoder, token, text))
        return true;
    walk->at = token.data;
    return damaged(walk, "a string has an invalid escape");
}

static inline bool report(struct walk *walk, size_t field, struct fg_text token)
{
    bool is_wanted = field != FG_JSON_NO_FIELD;
    /* An unwanted string is decoded only to check its escapes. */
    if (fg_text_starts(token, "\"") && (is_wanted || fg_text_first(token, '\\')) &&
        !decode_string(walk, token, &token))
        return false;
    return !is_wanted || walk->query->callback(walk->context, field, token, walk->error);
}

static const struct fg_json_alias *find_alias(const struct walk *walk, struct fg_json_path path)
{
    for (size_t i = 0; i < walk->query->alias_count; i++) {
        if (walk->query->aliases[i].field == path.field)
            return &walk->query->aliases[i];
    }
    return NULL;
}

/* The decoder knows neither aliases nor literals. */
static bool suits_decoder(const struct walk *walk, struct fg_json_path path)
{
    return is_at(walk, '{') && offset_of(walk, walk->at) >= walk->declined_until &&
           walk->depth + FG_JSON_MAX_ELEMENT_DEPTH <= MAX_DEPTH && !find_alias(walk, path) &&
           !(walk->query->wants_literals && path.match < walk->wanted.count);
}

/* An object that the decoder declines is walked like an outer one. That handles one of any size,
 * and finds the exact position of an error. */
static bool walk_item(struct walk *walk, struct fg_json_path path)
{
    if (!suits_decoder(walk, path))
        return walk_value(walk, path);
    struct fg_json_element element;
    if (!fg_json_decode_element(walk->decoder, path, fg_text_between(walk->at, walk->end),
                                &element)) {
        walk->declined_until = offset_of(walk, element.end);
        return walk_value(walk, path);
    }
    for (size_t i = 0; i < element.count; i++) {
        walk->at = fg_text_end(element.values[i].token);
        if (!report(walk, element.values[i].field, element.values[i].token))
            return false;
    }
    return true;
}

static bool walk_member(struct walk *walk, struct fg_json_path object)
{
    struct fg_text key;
    if (!is_at(walk, '"'))
        return damaged(walk, "expected a key in double quotes");
    if (!read_string(walk, &key) || !decode_string(walk, key, &key) || !advance(walk))
        return false;
    if (!consume(walk, ':'))
        return damaged(walk, "expected ':' after a key");
    return advance(walk) && walk_value(walk, fg_json_path_member(walk->wanted, object, key));
}

static bool walk_container(struct walk *walk, struct fg_json_path path)
{
    bool is_array = *walk->at++ == '[';
    char closer = is_array ? ']' : '}';
    if (walk->depth++ == MAX_DEPTH)
        return fg_fail(walk->error, "it is nested deeper than the limit of %d", MAX_DEPTH);
    struct fg_json_path item = is_array ? fg_json_path_item(walk->wanted, path) : path;
    if (!advance(walk))
        return false;
    bool may_stop = is_array && walk->depth == 1 && walk->query->may_lack_end;
    for (bool has_more = !is_at(walk, closer); has_more; has_more = consume(walk, ',')) {
        if (!advance(walk))
            return false;
        if (may_stop && walk->at == walk->end)
            break;
        if (!(is_array ? walk_item(walk, item) : walk_member(walk, path)) || !advance(walk))
            return false;
    }
    if (!consume(walk, closer) && !(may_stop && walk->at == walk->end))
        return damaged(walk, is_array ? "expected ',' or ']'" : "expected ',' or '}'");
    walk->depth--;
    return report(walk, path.field, FG_TEXT(""));
}

static bool walk_alias(struct walk *walk, const struct fg_json_alias *alias)
{
    struct fg_json_path path = fg_json_path_of(walk->wanted, alias->path);
    return report(walk, alias->field, fg_text_of(walk->wanted.items[alias->field])) &&
           walk_value(walk, path) && report(walk, alias->field, FG_TEXT(""));
}

static bool walk_literal(struct walk *walk, struct fg_json_path path)
{
    struct fg_text word = fg_text_between(walk->at, fg_json_skip_literal(walk->at, walk->end));
    if (!word.length)
        return damaged(walk, "expected a value");
    walk->at = fg_text_end(word);
    return !walk->query->wants_literals ||
           report(walk, path.field, fg_text_is(word, "null") ? FG_TEXT("") : word);
}

static bool walk_value(struct walk *walk, struct fg_json_path path)
{
    const struct fg_json_alias *alias = find_alias(walk, path);
    if (alias)
        return walk_alias(walk, alias);
    struct fg_text token = {0};
    if (walk->at < walk->end && (fg_is_digit(*walk->at) || *walk->at == '-'))
        return read_number(walk, &token) && report(walk, path.field, token);
    if (is_at(walk, '"'))
        return read_string(walk, &token) && report(walk, path.field, token);
    if (is_at(walk, '[') || is_at(walk, '{'))
        return walk_container(walk, path);
    return walk_literal(walk, path);
}

bool fg_json_run(struct fg_stream *stream, const struct fg_json_query *query, void *context,
                 struct fg_error *error)
{
    struct walk walk = {
        .query = query,
        .wanted = {.items = query->paths, .count = query->path_count},
        .context = context,
        .error = error,
        .stream = stream,
    };
    walk.decoder = fg_json_decoder_new(walk.wanted);
    walk.start = walk.at = walk.end = "";
    bool done;
    do
        done = advance(&walk) && walk_value(&walk, FG_JSON_ROOT) && advance(&walk);
    while (done && query->may_repeat && is_at(&walk, '{'));
    done = done && (walk.at == walk.end || damaged(&walk, "more text follows its end"));
    if (!done && !walk.read_failed)
        fg_error_locate(error, "byte %" PRIu64, offset_of(&walk, walk.at));
    fg_json_decoder_free(walk.decoder);
    return done;
}

bool fg_json_walk(struct fg_stream *stream, const char *const *paths, size_t path_count,
                  fg_json_callback *callback, void *context, struct fg_error *error)
{
    struct fg_json_query query = {.paths = paths, .path_count = path_count, .callback = callback};
    return fg_json_run(stream, &query, context, error);
}
