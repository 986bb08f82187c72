/* values.c: the reader of two columns of numbers, a time and a value, for heat maps. */
#include "base/number.h"
#include "collapse/text/chunks.h"

#include <math.h>

enum { MOST_FIELDS = 3, LONGEST_NUMBER = 63 };

struct row {
    struct fg_text fields[MOST_FIELDS];
    size_t count;
};

/* Seconds since 1970 with nine decimals need more digits than a double has. */
struct point {
    long double time;
    double value;
};

struct parser {
    FG_VECTOR(struct point) points;
    struct fg_buffer heading;
    bool has_more_columns;
};

/* A comma parts fields only if nothing else does, for in many countries it starts the decimals. */
static struct row split_row(struct fg_text line)
{
    line = fg_text_trim(line);
    struct fg_text rest = line;
    bool has_blanks = fg_text_take_word(&rest).length < line.length && !fg_text_find(line, ", ");
    char separator = fg_text_first(line, ';') ? ';' : fg_text_first(line, '\t') ? '\t' : ',';
    if (separator == ',' && has_blanks && !(fg_text_first(line, ',') && !fg_is_digit(line.data[0])))
        separator = ' ';
    else if (separator == ',' && !fg_text_first(line, ','))
        separator = ' ';
    struct row row = {0};
    while (line.length && row.count < MOST_FIELDS) {
        struct fg_text field = fg_text_trim(
            separator == ' ' ? fg_text_take_word(&line) : fg_text_take_until(&line, separator));
        if (fg_text_drop_prefix(&field, "\""))
            fg_text_drop_suffix(&field, "\"");
        if (field.length || separator != '\t')
            row.fields[row.count++] = field;
    }
    return row;
}

static bool to_number(struct fg_text field, long double *number)
{
    char digits[LONGEST_NUMBER + 1] = "", *end;
    if (!field.length || field.length > LONGEST_NUMBER)
        return false;
    memcpy(digits, field.data, field.length);
    char *comma = strchr(digits, ',');
    if (comma)
        *comma = '.';
    *number = strtold(digits, &end);
    return !*end && !strpbrk(digits, "xXnN") && isfinite((double)*number);
}

static bool to_point(const struct row *row, struct point *point)
{
    long double value;
    if (row->count < 2 || !to_number(row->fields[0], &point->time) ||
        !to_number(row->fields[1], &value))
        return false;
    point->value = (double)value;
    return true;
}

/* "1,234" could be either, but "0,234" and "1234,567" have decimals. */
static bool may_have_thousands(struct fg_text field)
{
    struct fg_text whole = fg_text_take_until(&field, ',');
    struct fg_text group = fg_text_take_until(&field, ',');
    return whole.length && whole.length <= 3 && fg_is_digit(whole.data[0]) &&
           whole.data[0] != '0' &&
           (group.length == 3 || (group.length > 3 && group.data[3] == '.'));
}

static bool parse_chunk(void *state, struct fg_lines *lines, struct fg_error *error)
{
    struct parser *parser = state;
    for (struct fg_text line; fg_lines_next(lines, &line);) {
        struct row row = split_row(line);
        struct point point;
        if (may_have_thousands(row.fields[0]) || may_have_thousands(row.fields[1]))
            return fg_fail(
                error, "a comma there could mean thousands or decimals; write numbers as 1234.5");
        if (to_point(&row, &point)) {
            fg_vector_push(&parser->points, point);
            parser->has_more_columns |= row.count > 2 && row.fields[2].length;
        } else if (!parser->points.count && row.count >= 2) {
            parser->heading.count = 0;
            fg_buffer_add(&parser->heading, line);
        } else if (parser->points.count && line.length && line.data[0] != '#' &&
                   !fg_text_equal(line, fg_buffer_text(&parser->heading))) {
            fg_lines_skip(lines, line);
        }
    }
    return true;
}

/* The unit that ends a heading such as "TIMEus", "time_ms" or "latency (ms)", or nothing. */
static struct fg_text unit_of_heading(struct fg_text heading)
{
    if (!fg_text_drop_suffix(&heading, ")"))
        fg_text_drop_suffix(&heading, "]");
    size_t start = heading.length;
    while (start && ((heading.data[start - 1] >= 'a' && heading.data[start - 1] <= 'z') ||
                     heading.data[start - 1] & 0x80))
        start--;
    struct fg_text unit = fg_text_from(heading, heading.data + start);
    return fg_time_unit(unit) > 0 ? unit : FG_TEXT("");
}

static bool measure(struct parser *parser, const struct fg_read_options *options,
                    struct fg_profile *profile, struct fg_error *error)
{
    struct fg_text heading = fg_buffer_text(&parser->heading);
    fg_text_drop_prefix(&heading, "#");
    struct row headings = split_row(heading);
    double unit = options->time_unit > 0 ? options->time_unit
                                         : fg_time_unit(unit_of_heading(headings.fields[0]));
    long double first = INFINITY, last = -INFINITY, factor = unit > 0 ? unit : 1e9;
    for (size_t i = 0; i < parser->points.count; i++) {
        first = fminl(first, parser->points.items[i].time);
        last = fmaxl(last, parser->points.items[i].time);
    }
    if (!parser->points.count)
        return fg_fail(error, "it has no line with a time and a value");
    const long double week = 7 * 24 * 3600e9L;
    if ((last - first) * factor > 5000 * week)
        return fg_fail(error, "its times would span a century; give their unit with --unitstime");
    if (unit <= 0 && (last - first) * factor > week)
        fg_profile_note(profile, FG_HINT,
                        "the times were taken for seconds; if they are not, give --unitstime");
    if (parser->has_more_columns)
        fg_profile_note(profile, FG_HINT,
                        "only the first two columns were read, as time and value");
    for (size_t i = 0; i < parser->points.count; i++) {
        struct point point = parser->points.items[i];
        uint64_t time = (uint64_t)roundl((point.time - first) * factor);
        fg_vector_push(&profile->measurements,
                       (struct fg_measurement){time, point.value, point.value, 1});
    }
    profile->origin.event = fg_text_copy(unit_of_heading(headings.fields[1]));
    profile->origin.duration = (uint64_t)((last - first) * factor);
    return true;
}

static bool read_values(struct fg_input *input, struct fg_profile *profile, struct fg_error *error)
{
    static const struct fg_chunk_format format = {.parse = parse_chunk};
    struct parser parser = {0};
    bool done = fg_chunks_parse(input, &format, &parser, profile, error) &&
                measure(&parser, input->options, profile, error);
    free(parser.points.items);
    fg_buffer_free(&parser.heading);
    return done;
}

/* What comes before the first row is headings. */
static bool probe_values(struct fg_text head)
{
    enum { MOST_HEADINGS = 20, ROWS_FOR_AN_OTHER = 4 };
    size_t rows = 0, others = 0;
    struct fg_lines lines = fg_lines_of(head);
    for (struct fg_text line;
         fg_lines_next(&lines, &line) && (rows || lines.number <= MOST_HEADINGS);) {
        struct row row = split_row(line);
        struct point point;
        if (to_point(&row, &point))
            rows++;
        else if (line.length && line.data[0] != '#')
            others += rows || fg_is_digit(fg_text_end(line)[-1]);
    }
    return rows > others * ROWS_FOR_AN_OTHER;
}

const struct fg_reader fg_values_reader = {
    .name = "values", .probe = probe_values, .read = read_values};
