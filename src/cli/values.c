/* values.c: the parsers of options' values. */
#include "base/number.h"
#include "cli/option.h"

#include <math.h>

bool fg_parse_flag(const struct fg_option *option, const char *value, void *field,
                   struct fg_error *error)
{
    (void)option, (void)value, (void)error;
    *(bool *)field = true;
    return true;
}

void fg_option_list_choices(const struct fg_option *option, unsigned command, const char *separator,
                            struct fg_buffer *list)
{
    for (size_t i = 0; option->choices && option->choices(i); i++)
        fg_buffer_printf(list, "%s%s", i ? separator : "", option->choices(i));
    if (!option->value || !strchr(option->value, '|'))
        return;
    size_t start = list->count;
    for (struct fg_text rest = fg_text_of(option->value); rest.length;) {
        struct fg_text choice = fg_text_take_until(&rest, '|');
        if (option->unlisted_choice.commands & command &&
            fg_text_is(choice, option->unlisted_choice.name))
            continue;
        fg_buffer_printf(list, "%s%.*s", list->count > start ? separator : "", FG_PRINTED(choice));
    }
}

static bool find_choice(const struct fg_option *option, const char *value, int *index,
                        struct fg_error *error)
{
    struct fg_buffer list = {0};
    fg_option_list_choices(option, 0, ", ", &list);
    struct fg_text rest = fg_buffer_text(&list);
    bool found = false;
    for (*index = -1; rest.length && !found; ++*index)
        found = fg_text_is(fg_text_trim(fg_text_take_until(&rest, ',')), value);
    if (!found)
        fg_error_set(error, "'%s' is not one of %s", value, fg_buffer_string(&list));
    fg_buffer_free(&list);
    return found;
}

bool fg_parse_choice(const struct fg_option *option, const char *value, void *field,
                     struct fg_error *error)
{
    return find_choice(option, value, field, error);
}

bool fg_parse_string(const struct fg_option *option, const char *value, void *field,
                     struct fg_error *error)
{
    int index;
    *(const char **)field = value;
    return !option->choices || find_choice(option, value, &index, error);
}

bool fg_parse_strings(const struct fg_option *option, const char *value, void *field,
                      struct fg_error *error)
{
    (void)option, (void)error;
    fg_vector_push((struct fg_strings *)field, value);
    return true;
}

bool fg_parse_count(const struct fg_option *option, const char *value, void *field,
                    struct fg_error *error)
{
    (void)option;
    enum { MAX_COUNT = 1000000 };
    uint64_t count;
    if (!fg_text_to_decimal(fg_text_of(value), &count) || count < 1 || count > MAX_COUNT)
        return fg_fail(error, "'%s' is not a whole number from 1 to %d", value, MAX_COUNT);
    *(unsigned *)field = (unsigned)count;
    return true;
}

bool fg_read_number(const char *text, double *number, const char **rest)
{
    char *end;
    *number = strtod(text, &end);
    *rest = end;
    return end != text && isfinite(*number) && *number >= 0;
}

bool fg_parse_amount(const struct fg_option *option, const char *value, void *field,
                     struct fg_error *error)
{
    (void)option;
    const char *rest;
    return (fg_read_number(value, field, &rest) && !*rest) ||
           fg_fail(error, "'%s' is not a number such as 0, 12 or 0.5", value);
}

bool fg_parse_positive(const struct fg_option *option, const char *value, void *field,
                       struct fg_error *error)
{
    return (fg_parse_amount(option, value, field, error) && *(double *)field > 0) ||
           fg_fail(error, "'%s' is not a number above 0, such as 12 or 0.5", value);
}

/* A second pattern is an alternative to the first. */
bool fg_parse_pattern(const struct fg_option *option, const char *value, void *field,
                      struct fg_error *error)
{
    (void)option;
    return fg_pattern_add(field, value, error);
}

bool fg_parse_duration(const struct fg_option *option, const char *value, void *field,
                       struct fg_error *error)
{
    (void)option;
    double number;
    const char *rest;
    bool valid = fg_read_number(value, &number, &rest);
    double unit = *rest ? fg_time_unit(fg_text_trim(fg_text_of(rest))) : 1e9;
    if (!valid || unit <= 0 || number * unit > 1e19)
        return fg_fail(error, "'%s' is not a time such as 2.5 (seconds), 250ms or 50us", value);
    *(uint64_t *)field = (uint64_t)round(number * unit);
    return true;
}
