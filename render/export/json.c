#include "render/export/json.h"

#include "base/number.h"

static void print(void *stream, const char *text, size_t length)
{
    fwrite_unlocked(text, 1, length, stream);
}

void fg_json_begin(struct fg_json *json, FILE *stream, bool indented)
{
    *json = (struct fg_json){.generator = fg_allocated(yajl_gen_alloc(NULL))};
    yajl_gen_config(json->generator, yajl_gen_beautify, indented);
    yajl_gen_config(json->generator, yajl_gen_indent_string, "  ");
    yajl_gen_config(json->generator, yajl_gen_print_callback, print, stream);
}

void fg_json_end(struct fg_json *json)
{
    yajl_gen_free(json->generator);
    fg_buffer_free(&json->printable);
}

static yajl_gen after_key(struct fg_json *json, const char *key)
{
    if (key)
        yajl_gen_string(json->generator, (const unsigned char *)key, strlen(key));
    return json->generator;
}

void fg_json_open_object(struct fg_json *json, const char *key)
{
    yajl_gen_map_open(after_key(json, key));
}

void fg_json_close_object(struct fg_json *json)
{
    yajl_gen_map_close(json->generator);
}

void fg_json_open_array(struct fg_json *json, const char *key)
{
    yajl_gen_array_open(after_key(json, key));
}

void fg_json_close_array(struct fg_json *json)
{
    yajl_gen_array_close(json->generator);
}

void fg_json_string(struct fg_json *json, const char *key, struct fg_text text)
{
    json->printable.count = 0;
    fg_buffer_add_printable(&json->printable, text);
    text = fg_buffer_text(&json->printable);
    yajl_gen_string(after_key(json, key), (const unsigned char *)text.data, text.length);
}

void fg_json_fixed(struct fg_json *json, const char *key, uint64_t value, unsigned decimals)
{
    struct fg_number number = fg_number_fixed(value, decimals);
    yajl_gen_number(after_key(json, key), number.text, strlen(number.text));
}

/* yajl would print twenty digits, of which the last are noise. */
void fg_json_real(struct fg_json *json, const char *key, double value)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.10g", value);
    yajl_gen_number(after_key(json, key), digits, strlen(digits));
}

void fg_json_boolean(struct fg_json *json, const char *key, bool value)
{
    yajl_gen_bool(after_key(json, key), value);
}
