#include "base/text.h"

#include "base/vector.h"

int fg_text_compare(struct fg_text a, struct fg_text b)
{
    size_t shared = FG_MIN(a.length, b.length);
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : FG_COMPARE(a.length, b.length);
}

size_t fg_text_common_prefix(struct fg_text a, struct fg_text b)
{
    size_t limit = FG_MIN(a.length, b.length);
    size_t same = 0;
    for (size_t stride = 512; stride; stride /= 8) {
        while (limit - same >= stride && !memcmp(a.data + same, b.data + same, stride))
            same += stride;
    }
    return same;
}

struct fg_text fg_text_take_until(struct fg_text *text, char separator)
{
    const char *found = fg_text_first(*text, separator);
    struct fg_text taken = found ? fg_text_before(*text, found) : *text;
    *text = fg_text_from(*text, found ? found + 1 : fg_text_end(*text));
    return taken;
}

struct fg_text fg_text_take_word(struct fg_text *text)
{
    const char *start = text->data, *limit = fg_text_end(*text);
    while (start < limit && fg_is_blank(*start))
        start++;
    const char *after = start;
    while (after < limit && !fg_is_blank(*after))
        after++;
    *text = fg_text_between(after, limit);
    return fg_text_between(start, after);
}

struct fg_text fg_text_take_last_word(struct fg_text *text)
{
    const char *end = fg_text_end(fg_text_trim_end(*text));
    const char *start = end;
    while (start > text->data && !fg_is_blank(start[-1]))
        start--;
    *text = fg_text_before(*text, start);
    return fg_text_between(start, end);
}

struct fg_text fg_text_basename(struct fg_text path)
{
    const char *slash = fg_text_last(path, '/');
    return slash ? fg_text_from(path, slash + 1) : path;
}

static bool append_digit(uint64_t *value, char digit)
{
    return fg_is_digit(digit) && !__builtin_mul_overflow(*value, 10, value) &&
           !__builtin_add_overflow(*value, digit - '0', value);
}

bool fg_text_to_decimal(struct fg_text text, uint64_t *value)
{
    uint64_t number = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!append_digit(&number, text.data[i]))
            return false;
    }
    if (text.length)
        *value = number;
    return text.length > 0;
}

bool fg_text_to_hex(struct fg_text text, uint64_t *value)
{
    if (!text.length || text.length > 16)
        return false;
    uint64_t number = 0;
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        if (!fg_is_digit(c) && (c < 'a' || c > 'f') && (c < 'A' || c > 'F'))
            return false;
        number = number << 4 | (uint64_t)(fg_is_digit(c) ? c - '0' : (c | 0x20) - 'a' + 10);
    }
    *value = number;
    return true;
}

bool fg_text_to_fixed(struct fg_text text, unsigned decimals, uint64_t *value)
{
    uint64_t number = 0;
    struct fg_text whole = fg_text_take_until(&text, '.');
    if (whole.length ? !fg_text_to_decimal(whole, &number) : !text.length)
        return false;
    for (size_t i = 0; i < FG_MAX(decimals, text.length); i++) {
        char digit = i < text.length ? text.data[i] : (char)'0';
        if (i < decimals ? !append_digit(&number, digit) : !fg_is_digit(digit))
            return false;
    }
    *value = number;
    return true;
}

char *fg_text_copy(struct fg_text text)
{
    char *copy = FG_NEW(char, text.length + 1);
    if (text.length)
        memcpy(copy, text.data, text.length);
    return copy;
}

/* memmem starts by building a table, which costs more than all of the search in one line. */
const char *fg_text_find(struct fg_text text, const char *needle)
{
    enum { MAX_LINE = 256 };
    if (text.length > MAX_LINE)
        return memmem(text.data, text.length, needle, strlen(needle));
    for (const char *at; (at = fg_text_first(text, *needle)); text = fg_text_from(text, at + 1)) {
        if (fg_text_starts(fg_text_from(text, at), needle))
            return at;
    }
    return NULL;
}

bool fg_text_starts_any(struct fg_text text, const char *prefixes)
{
    for (struct fg_text rest = fg_text_of(prefixes); rest.length;) {
        struct fg_text prefix = fg_text_take_until(&rest, ' ');
        if (fg_text_common_prefix(text, prefix) == prefix.length)
            return true;
    }
    return false;
}
