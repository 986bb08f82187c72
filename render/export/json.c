#include "render/export/json.h"

#include "base/number.h"

#include <json-c/json_object.h>
#include <limits.h>

void fg_json_begin(struct fg_json *json, FILE *stream, bool indented)
{
    *json = (struct fg_json){.stream = stream, .indented = indented};
}

void fg_json_end(struct fg_json *json)
{
    if (json->indented)
        putc_unlocked('\n', json->stream);
    fg_buffer_free(&json->printable);
}

static void write_quoted(struct fg_json *json, struct fg_text text)
{
    if (text.length > INT_MAX / 2) /* json-c's sizes are ints, and escapes can double the text */
        fg_memory_exhausted();
    json_object *string = fg_allocated(json_object_new_string_len(text.data, (int)text.length));
    size_t length;
    const char *quoted =
        json_object_to_json_string_length(string, JSON_C_TO_STRING_NOSLASHESCAPE, &length);
    if (!quoted)
        fg_memory_exhausted();
    fwrite_unlocked(quoted, 1, length, json->stream);
    json_object_put(string);
}

static void start_line(struct fg_json *json)
{
    if (!json->indented)
        return;
    putc_unlocked('\n', json->stream);
    for (unsigned i = 0; i < 2 * json->depth; i++)
        putc_unlocked(' ', json->stream);
}

/* Writes what precedes a value: the comma, the indentation and the key. */
static void start_value(struct fg_json *json, const char *key)
{
    if (json->has_items)
        putc_unlocked(',', json->stream);
    json->has_items = true;
    if (json->depth)
        start_line(json);
    if (key) {
        write_quoted(json, fg_text_of(key));
        fputs_unlocked(json->indented ? ": " : ":", json->stream);
    }
}

static void write_token(struct fg_json *json, const char *key, const char *token)
{
    start_value(json, key);
    fputs_unlocked(token, json->stream);
}

static void open_container(struct fg_json *json, const char *key, const char *bracket)
{
    write_token(json, key, bracket);
    json->depth++;
    json->has_items = false;
}

static void close_container(struct fg_json *json, char bracket)
{
    if (json->indented && !json->has_items) /* an empty container holds one blank line */
        putc_unlocked('\n', json->stream);
    json->depth--;
    json->has_items = true;
    start_line(json);
    putc_unlocked(bracket, json->stream);
}

void fg_json_open_object(struct fg_json *json, const char *key)
{
    open_container(json, key, "{");
}

void fg_json_close_object(struct fg_json *json)
{
    close_container(json, '}');
}

void fg_json_open_array(struct fg_json *json, const char *key)
{
    open_container(json, key, "[");
}

void fg_json_close_array(struct fg_json *json)
{
    close_container(json, ']');
}

void fg_json_string(struct fg_json *json, const char *key, struct fg_text text)
{
    json->printable.count = 0;
    fg_buffer_add_printable(&json->printable, text);
    start_value(json, key);
    write_quoted(json, fg_buffer_text(&json->printable));
}

void fg_json_fixed(struct fg_json *json, const char *key, uint64_t value, unsigned decimals)
{
    write_token(json, key, fg_number_fixed(value, decimals).text);
}

/* Ten significant digits: more would only show rounding noise. */
void fg_json_real(struct fg_json *json, const char *key, double value)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.10g", value);
    write_token(json, key, digits);
}

void fg_json_boolean(struct fg_json *json, const char *key, bool value)
{
    write_token(json, key, value ? "true" : "false");
}
