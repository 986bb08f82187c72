#include "collapse/format/perf_script/known_headers.h"

#include "base/number.h"

enum { MAX_KNOWN = 1 << 16, MAX_DIGITS = 18 };

/* These read leftwards from `*at`, and move it. */
static void skip_spaces(const char *start, const char **at)
{
    while (*at > start && (*at)[-1] == ' ')
        --*at;
}

static bool skip_byte(const char *start, const char **at, char byte)
{
    bool found = *at > start && (*at)[-1] == byte;
    *at -= found;
    return found;
}

/* Returns 10 to the power of the number of digits read. */
static uint64_t take_digits(const char *start, const char **at, uint64_t *number)
{
    const char *limit = *at - FG_MIN(*at - start, MAX_DIGITS), *digit = *at;
    uint64_t scale = 1, sum = 0;
    for (; digit > limit && fg_is_digit(digit[-1]); scale *= 10)
        sum += scale * (uint64_t)(*--digit - '0');
    *at = digit;
    *number = sum;
    return scale;
}

/* Splits "START TIME: PERIOD EVENT:", in which the period may be missing. */
static bool split(struct fg_text line, struct fg_text *start, struct fg_event *sample)
{
    const char *at = fg_text_last(line, ' ');
    if (!at || !fg_text_ends(line, ":"))
        return false;
    sample->name = fg_text_between(at + 1, fg_text_end(line) - 1);
    skip_spaces(line.data, &at);
    sample->fields = take_digits(line.data, &at, &sample->weight) > 1 ? FG_HAS_WEIGHT : 0;
    skip_spaces(line.data, &at);
    uint64_t seconds, fraction, scale;
    if (!skip_byte(line.data, &at, ':') ||
        (scale = take_digits(line.data, &at, &fraction)) > FG_SECOND ||
        !skip_byte(line.data, &at, '.') || take_digits(line.data, &at, &seconds) > 10 * FG_SECOND)
        return false;
    sample->time = seconds * FG_SECOND + fraction * (scale == 1000000 ? 1000 : FG_SECOND / scale);
    *start = fg_text_before(line, at);
    return true;
}

void fg_known_headers_add(struct fg_known_headers *headers, struct fg_text line,
                          const struct fg_perf_header *header)
{
    struct fg_event sample = header->sample, parts;
    struct fg_text start;
    if (header->is_record || header->payload.length || header->frame.length ||
        !split(line, &start, &parts) || !(sample.fields & FG_HAS_TIME) ||
        parts.time != sample.time || !fg_text_equal(parts.name, sample.name) ||
        parts.fields != (sample.fields & FG_HAS_WEIGHT))
        return;
    if (headers->samples.count == MAX_KNOWN)
        fg_known_headers_free(headers);
    sample.comm = fg_names_text(&headers->texts, fg_names_intern(&headers->texts, sample.comm));
    sample.name = fg_names_text(&headers->texts, fg_names_intern(&headers->texts, sample.name));
    headers->last = fg_names_intern(&headers->starts, start);
    fg_vector_extend(&headers->samples, (size_t)headers->last + 1);
    headers->samples.items[headers->last] = sample;
}

const struct fg_event *fg_known_headers_find(struct fg_known_headers *headers, struct fg_text line)
{
    struct fg_event parts;
    struct fg_text start;
    if (!headers->samples.count || !split(line, &start, &parts))
        return NULL;
    fg_name_id id = headers->last;
    if (!fg_text_equal(start, fg_names_text(&headers->starts, id)) &&
        !fg_names_find(&headers->starts, start, &id))
        return NULL;
    struct fg_event *sample = &headers->samples.items[headers->last = id];
    sample->time = parts.time;
    sample->weight = parts.weight;
    bool is_same =
        parts.fields == (sample->fields & FG_HAS_WEIGHT) && fg_text_equal(parts.name, sample->name);
    return is_same ? sample : NULL;
}

void fg_known_headers_free(struct fg_known_headers *headers)
{
    fg_names_free(&headers->starts);
    fg_names_free(&headers->texts);
    free(headers->samples.items);
    *headers = (struct fg_known_headers){0};
}
