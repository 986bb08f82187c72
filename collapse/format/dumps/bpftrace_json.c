/* bpftrace_json.c: the reader of bpftrace -f json, which prints one message a line. The keys of an
 * entry are one string, which is laid out like the text between the brackets of "@name[...]":
 *
 *     {"type": "map", "data": {"@name": {"app,\n    read+13\n    main+40\n": 6}}}
 *
 * A map can have a key twice, as when two processes have the same stack, and json-c would keep one.
 * So the members of the outer objects are visited here, and json-c parses each key and value. */
#include "collapse/format/dumps/bpftrace_maps.h"
#include "collapse/format/dumps/census.h"
#include "collapse/format/dumps/traced.h"

#include <json-c/json.h>
#include <math.h>

/* json-c needs hundreds of bytes for each "{}". The largest histogram takes 150 KB. */
enum { MAX_VALUE_SIZE = 256 * 1024 };

struct parser {
    struct fg_dump dump;
    struct fg_bpftrace_maps maps;
    json_tokener *tokener;
    struct fg_text rest;         /* of the message */
    bool is_stats;               /* the message's type */
    struct fg_bpftrace_map *map; /* whose entries are being read */
    struct fg_buffer keys;
};

typedef bool member_taker(struct parser *parser, struct fg_text key, struct fg_error *error);

static bool take_token(struct fg_text *text, const char *token)
{
    *text = fg_text_trim(*text);
    return fg_text_drop_prefix(text, token);
}

/* Removes {"type": "NAME", from the start of the line. */
static bool take_type(struct fg_text *line, struct fg_text *type)
{
    if (!take_token(line, "{") || !take_token(line, "\"type\"") || !take_token(line, ":") ||
        !take_token(line, "\""))
        return false;
    *type = fg_text_take_until(line, '"');
    return take_token(line, ",");
}

static bool damaged(struct fg_error *error)
{
    return fg_fail(error, "it is not one whole message of JSON; give bpftrace its own file with -o "
                          "and let it finish, or join a message's lines with jq -c");
}

/* The caller releases the value, which is NULL for null. */
static bool parse_value(struct parser *parser, json_object **value, struct fg_error *error)
{
    struct fg_text text = fg_text_trim(parser->rest);
    size_t size = fg_text_starts(text, "\"") ? text.length : FG_MIN(text.length, MAX_VALUE_SIZE);
    json_tokener_reset(parser->tokener);
    *value = json_tokener_parse_ex(parser->tokener, text.data, (int)size);
    enum json_tokener_error status = json_tokener_get_error(parser->tokener);
    if (status == json_tokener_continue && size < text.length)
        return fg_fail(error, "a value is longer than the limit of %d KiB", MAX_VALUE_SIZE >> 10);
    parser->rest = fg_text_from(text, text.data + json_tokener_get_parse_end(parser->tokener));
    return status == json_tokener_success || damaged(error);
}

/* A string's contents, or any other value as JSON. */
static struct fg_text text_of(json_object *value)
{
    return value ? fg_text_of(json_object_get_string(value)) : FG_TEXT("null");
}

/* Reads an object from after its opening brace. `take` must consume each member's value. */
static bool take_members(struct parser *parser, member_taker *take, struct fg_error *error)
{
    if (take_token(&parser->rest, "}"))
        return true;
    do {
        json_object *key;
        bool done = parse_value(parser, &key, error) &&
                    (take_token(&parser->rest, ":") || damaged(error)) &&
                    take(parser, text_of(key), error);
        json_object_put(key);
        if (!done)
            return false;
    } while (take_token(&parser->rest, ","));
    return take_token(&parser->rest, "}") || damaged(error);
}

/* Where char is signed, bpftrace escapes the byte 0xc3 as "\uffffffc3", which decodes to U+FFFF and
 * "ffc3". */
static struct fg_text restore_bytes(struct fg_text text, struct fg_buffer *restored)
{
    static const char mark[] = "\xef\xbf\xbf"
                               "ff";
    restored->count = 0;
    for (const char *at; (at = fg_text_find(text, mark));) {
        struct fg_text digits = fg_text_from(text, at + strlen(mark));
        digits.length = FG_MIN(digits.length, 2);
        uint64_t byte;
        if (!fg_text_to_hex(digits, &byte))
            break;
        fg_buffer_add(restored, fg_text_before(text, at));
        fg_vector_push(restored, (char)byte);
        text = fg_text_from(text, fg_text_end(digits));
    }
    fg_buffer_add(restored, text);
    return fg_buffer_text(restored);
}

/* Recent versions remove the blanks from keys. In perf mode that joins each address to its name. */
static bool add_keys(struct fg_dump *dump, struct fg_text keys, struct fg_error *error)
{
    struct fg_lines lines = fg_lines_of(keys);
    for (struct fg_text line; fg_lines_next(&lines, &line);) {
        if (lines.number == 1 || fg_text_starts(line, ","))
            fg_bpftrace_add_keys(dump, line);
        else if (fg_text_starts(line, "\t") && !fg_text_first(line, ' '))
            return fg_fail(error, "this bpftrace's JSON joins addresses to names in perf mode; "
                                  "use plain kstack and ustack, or leave out -f json");
        else if (line.length)
            fg_traced_add_frame(dump, line);
    }
    fg_traced_end_part(dump);
    return true;
}

/* The bucket is {"min": 2, "max": 3, "count": 17}, and may lack one of its bounds. */
static bool add_bucket(struct fg_histogram *histogram, json_object *object)
{
    json_object *min = json_object_object_get(object, "min");
    json_object *max = json_object_object_get(object, "max");
    struct fg_measurement bucket = {
        .value = min ? json_object_get_double(min) : -INFINITY,
        .limit = max ? json_object_get_double(max) + 1 : INFINITY,
    };
    return fg_text_to_decimal(text_of(json_object_object_get(object, "count")), &bucket.count) &&
           fg_histogram_add(histogram, bucket);
}

static bool is_histogram(json_object *value)
{
    return json_object_is_type(value, json_type_array) &&
           (!json_object_array_length(value) ||
            json_object_object_get(json_object_array_get_idx(value, 0), "count"));
}

static bool take_entry(struct parser *parser, struct fg_text keys, struct fg_error *error)
{
    json_object *value;
    keys = restore_bytes(keys, &parser->keys);
    if (!add_keys(&parser->dump, keys, error) || !parse_value(parser, &value, error))
        return false;
    bool done = true;
    if (is_histogram(value)) {
        fg_bpftrace_begin_histogram(parser->map, &parser->dump, &parser->maps.clock);
        for (size_t i = 0; done && i < json_object_array_length(value); i++)
            done = add_bucket(&parser->map->histogram, json_object_array_get_idx(value, i));
    } else {
        json_object *total = parser->is_stats ? json_object_object_get(value, "total") : NULL;
        fg_bpftrace_add_value(parser->map, &parser->dump, text_of(total ? total : value));
    }
    json_object_put(value);
    return done || fg_fail(error, "a histogram has a bucket without a count or a range");
}

/* Whether stats() without keys comes next, which is an object too: {"count": 3, ...}. */
static bool is_at_stats(const struct parser *parser)
{
    struct fg_text rest = parser->rest;
    return parser->is_stats && take_token(&rest, "{") && take_token(&rest, "\"count\"") &&
           take_token(&rest, ":") && !take_token(&rest, "{");
}

static bool take_map(struct parser *parser, struct fg_text name, struct fg_error *error)
{
    if (!fg_text_starts(name, "@"))
        return damaged(error);
    if (!(parser->map = fg_bpftrace_map_named(&parser->maps, name, error)))
        return false;
    if (!is_at_stats(parser) && take_token(&parser->rest, "{"))
        return take_members(parser, take_entry, error);
    return take_entry(parser, FG_TEXT(""), error);
}

static bool take_maps(struct parser *parser, struct fg_text key, struct fg_error *error)
{
    if (!fg_text_is(key, "data") || !take_token(&parser->rest, "{"))
        return damaged(error);
    return take_members(parser, take_map, error);
}

/* Takes a message that has no maps. Tells whether it was understood. */
static bool take_remark(struct fg_bpftrace_maps *maps, struct fg_text type, json_object *data)
{
    if (fg_text_is(type, "lost_events"))
        return fg_bpftrace_count_lost(maps, text_of(json_object_object_get(data, "events")));
    if (!json_object_is_type(data, json_type_string))
        return fg_text_is(type, "attached_probes");
    struct fg_lines lines = fg_lines_of(text_of(data));
    bool understood = true;
    for (struct fg_text line; fg_lines_next(&lines, &line);)
        understood &= !line.length || fg_bpftrace_take_remark(maps, line);
    return understood;
}

static bool take_line(void *state, struct fg_lines *lines, struct fg_text line,
                      struct fg_error *error)
{
    struct parser *parser = state;
    struct fg_text type;
    parser->rest = line;
    if (!take_type(&parser->rest, &type)) {
        if (line.length)
            fg_lines_skip(lines, line);
        return true;
    }
    parser->is_stats = fg_text_is(type, "stats");
    if (parser->is_stats || fg_text_is(type, "map") || fg_text_is(type, "hist"))
        return take_members(parser, take_maps, error) && (!parser->rest.length || damaged(error));
    json_object *message;
    parser->rest = line;
    if (!parse_value(parser, &message, error) ||
        !take_remark(&parser->maps, type, json_object_object_get(message, "data")))
        fg_lines_skip(lines, line);
    json_object_put(message);
    return true;
}

static bool finish(void *state, struct fg_error *error)
{
    struct parser *parser = state;
    return fg_bpftrace_choose(&parser->maps, parser->dump.options, parser->dump.profile, error);
}

static bool read_json(struct fg_input *input, struct fg_profile *profile, struct fg_error *error)
{
    static const struct fg_dump_format format = {take_line, finish};
    struct parser parser = {.tokener = fg_allocated(json_tokener_new())};
    input->unmet.map = NULL;
    bool done = fg_dump_read(&parser.dump, &format, input, profile, error);
    fg_bpftrace_maps_free(&parser.maps);
    fg_buffer_free(&parser.keys);
    json_tokener_free(parser.tokener);
    return done;
}

static enum fg_line_role classify(struct fg_census_line *line)
{
    struct fg_text rest = line->text, type;
    if (fg_is_blank(rest.data[0]) || !take_type(&rest, &type))
        return FG_LINE_OTHER;
    bool has_map = take_token(&rest, "\"data\"") && take_token(&rest, ":") &&
                   take_token(&rest, "{") && (!rest.length || take_token(&rest, "\"@"));
    return has_map || fg_text_is(type, "attached_probes") ? FG_LINE_CERTAIN : FG_LINE_FRAMING;
}

static bool probe_json(struct fg_text head)
{
    return fg_census_claims(head, classify);
}

const struct fg_reader fg_bpftrace_json_reader = {
    .name = "bpftrace-json",
    .probe = probe_json,
    .read = read_json,
    .marks_threads = true,
};
