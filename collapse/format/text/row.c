#include "collapse/format/text/row.h"

#include "base/memory.h"

#include <math.h>
#include <time.h>

enum { MAX_FIELD_LENGTH = 63 };

static struct fg_text take_field(struct fg_text *line, char separator)
{
    struct fg_text rest = fg_text_trim(*line);
    bool is_quoted = fg_text_starts(separator == '\t' ? *line : rest, "\"");
    if (!is_quoted)
        return separator == ' ' ? fg_text_take_word(line) : fg_text_take_until(line, separator);
    *line = fg_text_from(rest, rest.data + 1);
    struct fg_text field = fg_text_take_until(line, '"');
    fg_text_take_until(line, separator);
    return field;
}

struct fg_row fg_row_split(struct fg_text line, char separator)
{
    struct fg_row row = {0};
    for (size_t i = 0; i < FG_MAX_FIELDS; i++) {
        row.fields[i] = line.length ? fg_text_trim(take_field(&line, separator)) : line;
        row.count = row.fields[i].length ? i + 1 : row.count;
    }
    return row;
}

static bool to_string(struct fg_text field, char string[static MAX_FIELD_LENGTH + 1])
{
    if (!field.length || field.length > MAX_FIELD_LENGTH || fg_text_first(field, '\0'))
        return false;
    memcpy(string, field.data, field.length);
    string[field.length] = '\0';
    char *comma = strchr(string, ',');
    if (comma)
        *comma = '.';
    return true;
}

bool fg_field_to_number(struct fg_text field, long double *number)
{
    char digits[MAX_FIELD_LENGTH + 1], *end;
    if (!to_string(field, digits) || strpbrk(digits, "xXnN"))
        return false;
    *number = strtold(digits, &end);
    return !*end && fabsl(*number) < 1e100L;
}

bool fg_field_to_clock(struct fg_text field, long double *seconds)
{
    static const char *const formats[] = {"%Y-%m-%dT%T", "%Y-%m-%d %T", "%T"};
    char text[MAX_FIELD_LENGTH + 1], *rest = NULL;
    struct tm parts;
    if (!fg_text_first(field, ':') || !to_string(field, text))
        return false;
    for (size_t i = 0; i < FG_COUNT(formats) && !rest; i++) {
        parts = (struct tm){.tm_year = 70, .tm_mday = 1};
        rest = strptime(text, formats[i], &parts);
    }
    long double fraction = rest && *rest == '.' ? strtold(rest, &rest) : 0;
    if (rest && *rest)
        rest = strptime(rest, "%z", &parts);
    if (!rest || *rest)
        return false;
    long zone = parts.tm_gmtoff;
    *seconds = (long double)(timegm(&parts) - zone) + fraction;
    return fraction < 1;
}

bool fg_field_may_have_thousands(struct fg_text field, char mark)
{
    struct fg_text whole = fg_text_take_until(&field, mark);
    uint64_t number;
    return whole.length <= 3 && fg_text_to_decimal(whole, &number) && whole.data[0] != '0' &&
           field.length >= 3 && fg_text_to_decimal((struct fg_text){field.data, 3}, &number) &&
           (field.length == 3 || field.data[3] == ',' || field.data[3] == '.');
}
