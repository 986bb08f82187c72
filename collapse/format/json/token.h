/* token.h: finding where a JSON token ends. Each function looks at the bytes from `at` to `end`. */
#ifndef FG_JSON_TOKEN_H
#define FG_JSON_TOKEN_H

#include "base/text.h"

static inline const char *fg_json_skip_space(const char *at, const char *end)
{
    while (at < end && (*at == ' ' || (*at >= '\t' && *at <= '\r')))
        at++;
    return at;
}

/* `at` is an opening quote. Returns the closing quote, or the control character or `end` that
 * comes before it. */
static inline const char *fg_json_skip_string(const char *at, const char *end)
{
    for (at++; at < end && *at != '"' && (unsigned char)*at >= ' '; at++)
        at += *at == '\\' && at + 1 < end;
    return at;
}

/* Advances past digits, and tells whether there were any. */
static inline bool fg_json_skip_digits(const char **at, const char *end)
{
    const char *start = *at;
    while (*at < end && fg_is_digit(**at))
        ++*at;
    return *at > start;
}

/* Advances past a number, or fails where a digit is missing. `*at` is before `end`.
 *
 * Numbers bypass json-c, which would allocate each one and clamp integers beyond 64 bits. */
static inline bool fg_json_skip_number(const char **at, const char *end)
{
    *at += **at == '-';
    if (*at < end && **at == '0')
        ++*at;
    else if (!fg_json_skip_digits(at, end))
        return false;
    if (*at < end && **at == '.') {
        ++*at;
        if (!fg_json_skip_digits(at, end))
            return false;
    }
    if (*at == end || (**at != 'e' && **at != 'E'))
        return true;
    ++*at;
    *at += *at < end && (**at == '+' || **at == '-');
    return fg_json_skip_digits(at, end);
}

/* Returns the end of true, false or null, or else `at`. */
static inline const char *fg_json_skip_literal(const char *at, const char *end)
{
    struct fg_text rest = fg_text_between(at, end);
    if (!fg_text_drop_prefix(&rest, "true") && !fg_text_drop_prefix(&rest, "false"))
        fg_text_drop_prefix(&rest, "null");
    return rest.data;
}

#endif
