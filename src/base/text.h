/* text.h: borrowed byte slices. They may contain any bytes, and are not NUL-terminated. */
#ifndef FG_TEXT_H
#define FG_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct fg_text {
    const char *data;
    size_t length;
};

#define FG_TEXT(literal) ((struct fg_text){literal, sizeof(literal) - 1})

/* The arguments of "%.*s". */
#define FG_PRINTED(text) (int)(text).length, (text).data

/* Unlike those of ctype.h, these two do not depend on the locale. */
static inline bool fg_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool fg_is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static inline struct fg_text fg_text_of(const char *string)
{
    return (struct fg_text){string, strlen(string)};
}

static inline const char *fg_text_end(struct fg_text text)
{
    return text.data + text.length;
}

static inline struct fg_text fg_text_between(const char *start, const char *end)
{
    return (struct fg_text){start, (size_t)(end - start)};
}

static inline struct fg_text fg_text_before(struct fg_text text, const char *end)
{
    return fg_text_between(text.data, end);
}

static inline struct fg_text fg_text_from(struct fg_text text, const char *start)
{
    return fg_text_between(start, fg_text_end(text));
}

static inline bool fg_text_equal(struct fg_text a, struct fg_text b)
{
    return a.length == b.length && (!a.length || !memcmp(a.data, b.data, a.length));
}

static inline bool fg_text_is(struct fg_text text, const char *string)
{
    return fg_text_equal(text, fg_text_of(string));
}

static inline bool fg_text_starts(struct fg_text text, const char *prefix)
{
    size_t length = strlen(prefix);
    return text.length >= length && !memcmp(text.data, prefix, length);
}

static inline bool fg_text_ends(struct fg_text text, const char *suffix)
{
    size_t length = strlen(suffix);
    return text.length >= length && !memcmp(fg_text_end(text) - length, suffix, length);
}

/* `prefixes` has them with spaces between. */
bool fg_text_starts_any(struct fg_text text, const char *prefixes);

/* These two remove the prefix or suffix, and tell whether it was there. */
static inline bool fg_text_drop_prefix(struct fg_text *text, const char *prefix)
{
    if (!fg_text_starts(*text, prefix))
        return false;
    *text = fg_text_from(*text, text->data + strlen(prefix));
    return true;
}

static inline bool fg_text_drop_suffix(struct fg_text *text, const char *suffix)
{
    if (!fg_text_ends(*text, suffix))
        return false;
    text->length -= strlen(suffix);
    return true;
}

static inline struct fg_text fg_text_trim_end(struct fg_text text)
{
    while (text.length && fg_is_blank(text.data[text.length - 1]))
        text.length--;
    return text;
}

static inline struct fg_text fg_text_trim(struct fg_text text)
{
    while (text.length && fg_is_blank(text.data[0]))
        text = fg_text_from(text, text.data + 1);
    return fg_text_trim_end(text);
}

/* The searches return NULL if there is no match. */
static inline const char *fg_text_first(struct fg_text text, char byte)
{
    return text.length ? memchr(text.data, byte, text.length) : NULL;
}

static inline const char *fg_text_last(struct fg_text text, char byte)
{
    return text.length ? memrchr(text.data, byte, text.length) : NULL;
}

const char *fg_text_find(struct fg_text text, const char *needle);

/* Bytewise order. */
int fg_text_compare(struct fg_text a, struct fg_text b);
size_t fg_text_common_prefix(struct fg_text a, struct fg_text b);

/* Removes and returns what comes before the first `separator`, or everything. */
struct fg_text fg_text_take_until(struct fg_text *text, char separator);

/* These remove and return the first or last word, which may be empty. The blanks between it and the
 * rest stay in `text`. */
struct fg_text fg_text_take_word(struct fg_text *text);
struct fg_text fg_text_take_last_word(struct fg_text *text);

struct fg_text fg_text_basename(struct fg_text path);

/* These two assume UTF-8. */
static inline bool fg_starts_character(char byte)
{
    return (byte & 0xc0) != 0x80;
}

static inline size_t fg_text_characters(struct fg_text text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += fg_starts_character(text.data[i]);
    return count;
}

/* Each of these fails unless the whole text is a number that fits. */
bool fg_text_to_decimal(struct fg_text text, uint64_t *value);
bool fg_text_to_hex(struct fg_text text, uint64_t *value);
/* Reads "12.5" as 12.5 * 10^decimals, ignoring any further digits. */
bool fg_text_to_fixed(struct fg_text text, unsigned decimals, uint64_t *value);

/* Returns a C string for the caller to free. */
char *fg_text_copy(struct fg_text text);

#endif
