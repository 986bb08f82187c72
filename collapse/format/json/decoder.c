#include "collapse/format/json/decoder.h"

#include "base/buffer.h"
#include "base/names.h"
#include "collapse/format/json/token.h"

#include <json-c/json.h>

/* A cache is emptied when it exceeds this many bytes, counting ENTRY_OVERHEAD for each entry. */
enum { MAX_CACHE_SIZE = 1024 * 1024, ENTRY_OVERHEAD = 48 };

/* Maps JSON text to the bytes that were derived from it. */
struct cache {
    struct fg_names keys;
    struct fg_buffer bytes;
    FG_VECTOR(size_t) ends; /* of each key's bytes */
    size_t key_size;
};

struct fg_json_decoder {
    struct fg_json_paths wanted;
    json_tokener *tokener;
    struct cache strings; /* token -> text */
    struct cache shapes;  /* path and shape -> the field of each value, as a size_t */

    /* The current element. The shape follows its path, so that together they are the cache key. */
    struct {
        struct fg_json_path path;
        char shape[FG_JSON_MAX_ELEMENT_SIZE];
    } key;
    size_t shape_length;
    struct fg_json_value values[FG_JSON_MAX_ELEMENT_SIZE];
};

static void cache_clear(struct cache *cache)
{
    fg_names_free(&cache->keys);
    fg_buffer_free(&cache->bytes);
    free(cache->ends.items);
    *cache = (struct cache){0};
}

/* Returns false for a new key. The caller then appends its bytes and calls cache_commit. */
static bool cache_find(struct cache *cache, struct fg_text key, struct fg_text *bytes)
{
    if (cache->key_size + cache->bytes.count > MAX_CACHE_SIZE)
        cache_clear(cache);
    fg_name_id id = fg_names_intern(&cache->keys, key);
    if (id == cache->ends.count) {
        cache->key_size += key.length + ENTRY_OVERHEAD;
        fg_vector_reserve(&cache->bytes, 1); /* so that empty results point somewhere */
        return false;
    }
    *bytes = fg_text_between(cache->bytes.items + (id ? cache->ends.items[id - 1] : 0),
                             cache->bytes.items + cache->ends.items[id]);
    return true;
}

static struct fg_text cache_commit(struct cache *cache)
{
    size_t start = cache->ends.count ? fg_vector_last(&cache->ends) : 0;
    fg_vector_push(&cache->ends, cache->bytes.count);
    return fg_text_between(cache->bytes.items + start, cache->bytes.items + cache->bytes.count);
}

struct fg_json_decoder *fg_json_decoder_new(struct fg_json_paths wanted)
{
    struct fg_json_decoder *decoder = FG_NEW(struct fg_json_decoder, 1);
    decoder->wanted = wanted;
    /* Not JSON_TOKENER_STRICT, with which json-c 0.18 refuses strings that are not ASCII. */
    decoder->tokener = fg_allocated(json_tokener_new_ex(FG_JSON_MAX_ELEMENT_DEPTH));
    return decoder;
}

void fg_json_decoder_free(struct fg_json_decoder *decoder)
{
    json_tokener_free(decoder->tokener);
    cache_clear(&decoder->strings);
    cache_clear(&decoder->shapes);
    free(decoder);
}

/* Parses a string or an object. Returns NULL if it is malformed. */
static json_object *parse(json_tokener *tokener, struct fg_text text)
{
    json_object *value = json_tokener_parse_ex(tokener, text.data, (int)text.length);
    if (json_tokener_get_error(tokener) == json_tokener_success)
        return fg_allocated(value);
    json_tokener_reset(tokener);
    return NULL;
}

bool fg_json_decode_string(struct fg_json_decoder *decoder, struct fg_text token,
                           struct fg_text *text)
{
    struct cache *strings = &decoder->strings;
    if (cache_find(strings, token, text))
        return true;
    json_object *string = parse(decoder->tokener, token);
    if (!string) {
        cache_clear(strings);
        return false;
    }
    fg_buffer_add_bytes(&strings->bytes, json_object_get_string(string),
                        (size_t)json_object_get_string_len(string));
    json_object_put(string);
    *text = cache_commit(strings);
    return true;
}

/* Fills in the shape and the values' tokens, up to the brace that matches the first. It checks no
 * syntax but that of the tokens. Neither array can overflow: each entry takes a byte of input. */
static bool split(struct fg_json_decoder *decoder, const char **position, const char *end)
{
    const char *at = *position;
    char *shape = decoder->key.shape;
    struct fg_json_value *value = decoder->values;
    size_t depth = 0;
    do {
        const char *start = at;
        if (*at == '"') {
            at = fg_json_skip_string(at, end);
            if (at == end || *at != '"')
                break;
            struct fg_text token = fg_text_between(start, ++at);
            at = fg_json_skip_space(at, end);
            if (at < end && *at == ':') {
                shape = mempcpy(shape, token.data, token.length);
            } else {
                value++->token = token;
                *shape++ = '"';
                *shape++ = '"';
            }
        } else if (*at == ':' || *at == ',' || *at == '{' || *at == '[') {
            depth += *at == '{';
            *shape++ = *at++;
        } else if (*at == '}' || *at == ']') {
            depth -= *at == '}';
            *shape++ = *at++;
            value++->token = (struct fg_text){.data = at};
        } else if (fg_is_digit(*at) || *at == '-') {
            if (!fg_json_skip_number(&at, end))
                break;
            value++->token = fg_text_between(start, at);
            *shape++ = '0';
        } else if ((at = fg_json_skip_space(at, end)) == start) {
            at = fg_json_skip_literal(at, end);
            if (at == start)
                break;
            shape = mempcpy(shape, start, (size_t)(at - start));
        }
    } while (depth && at < end);
    *position = at;
    decoder->shape_length = (size_t)(shape - decoder->key.shape);
    return !depth;
}

/* The tokener limits the recursion to FG_JSON_MAX_ELEMENT_DEPTH. */
static void add_fields(struct fg_json_decoder *decoder, json_object *value,
                       struct fg_json_path path)
{
    json_type type = json_object_get_type(value);
    if (type == json_type_null || type == json_type_boolean)
        return;
    if (type == json_type_object) {
        json_object_iter member;
        json_object_object_foreachC(value, member)
        {
            add_fields(decoder, member.val,
                       fg_json_path_member(decoder->wanted, path, fg_text_of(member.key)));
        }
    } else if (type == json_type_array) {
        struct fg_json_path item = fg_json_path_item(decoder->wanted, path);
        for (size_t i = 0; i < json_object_array_length(value); i++)
            add_fields(decoder, json_object_array_get_idx(value, i), item);
    }
    fg_buffer_add_bytes(&decoder->shapes.bytes, &path.field, sizeof path.field);
}

/* If json-c prints the shape as it was given, its tree has the same values in the same order. */
static bool round_trips(json_object *object, struct fg_text shape)
{
    const char *printed = json_object_to_json_string_ext(object, JSON_C_TO_STRING_NOSLASHESCAPE);
    return printed && fg_text_is(shape, printed);
}

/* Fails if the shape is unusable, which is cached as having no fields. */
static bool find_fields(struct fg_json_decoder *decoder, struct fg_text *fields)
{
    struct fg_text shape = {.data = decoder->key.shape, .length = decoder->shape_length};
    struct fg_text key = fg_text_between((const char *)&decoder->key, fg_text_end(shape));
    if (!cache_find(&decoder->shapes, key, fields)) {
        json_object *object = parse(decoder->tokener, shape);
        if (object && round_trips(object, shape))
            add_fields(decoder, object, decoder->key.path);
        json_object_put(object);
        *fields = cache_commit(&decoder->shapes);
    }
    return fields->length;
}

bool fg_json_decode_element(struct fg_json_decoder *decoder, struct fg_json_path path,
                            struct fg_text input, struct fg_json_element *element)
{
    struct fg_text fields;
    input.length = FG_MIN(input.length, FG_JSON_MAX_ELEMENT_SIZE);
    element->end = input.data;
    decoder->key.path = path;
    if (!split(decoder, &element->end, fg_text_end(input)) || !find_fields(decoder, &fields))
        return false;
    element->values = decoder->values;
    element->count = fields.length / sizeof(size_t);
    for (size_t i = 0; i < element->count; i++)
        memcpy(&decoder->values[i].field, fields.data + i * sizeof(size_t), sizeof(size_t));
    return true;
}
