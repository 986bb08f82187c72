/* values.c: the reader of tables with a time and a value on each line, for heat maps. */
#include "base/number.h"
#include "collapse/format/perf_script/perf_header.h"
#include "collapse/format/text/chunks.h"
#include "collapse/format/text/heading.h"
#include "collapse/format/text/row.h"

#include <math.h>
#include <strings.h>

struct point {
    long double time;
    double value;
};

/* The table's layout, inferred from the lines up to the first row. */
struct layout {
    char separator;
    size_t time, value; /* their columns */
    bool by_heading;    /* or else they are the first two */
    bool has_clock;     /* times are dates or times of day */
    size_t first_row;   /* its line's number */
    struct fg_text heading;
};

/* How the numbers use one separator: ',' or '.'. */
struct separator_use {
    bool for_decimals;
    size_t ambiguous_line; /* the first where it could separate thousands */
};

struct parser {
    struct layout layout;
    FG_VECTOR(struct point) points;
    size_t line_count;
    struct separator_use comma, point;
    bool has_more_columns;
};

static bool to_point(const struct layout *layout, const struct fg_row *row, struct point *point)
{
    long double value;
    if (!(layout->has_clock ? fg_field_to_clock : fg_field_to_number)(row->fields[layout->time],
                                                                      &point->time) ||
        !fg_field_to_number(row->fields[layout->value], &value))
        return false;
    point->value = (double)value;
    return true;
}

/* Returns the first column, other than `taken`, whose heading starts with one of the words. */
static size_t find_column(const struct fg_row *headings, const char *words, size_t taken)
{
    for (struct fg_text rest = fg_text_of(words); rest.length;) {
        struct fg_text word = fg_text_take_word(&rest);
        for (size_t i = 0; i < headings->count; i++) {
            struct fg_text heading = headings->fields[i];
            if (i != taken && heading.length >= word.length &&
                !strncasecmp(heading.data, word.data, word.length))
                return i;
        }
    }
    return FG_MAX_FIELDS;
}

static void choose_columns(struct layout *layout, size_t count)
{
    struct fg_row headings = fg_row_split(layout->heading, layout->separator);
    size_t value = find_column(&headings, "lat dur delay delta value", FG_MAX_FIELDS);
    size_t time = find_column(&headings, "timestamp time ts start date", value);
    layout->by_heading = headings.count == count && value < count && time < count;
    layout->time = layout->by_heading ? time : 0;
    layout->value = layout->by_heading ? value : 1;
}

/* The comma is tried after the other field separators, since it is also a decimal separator. */
static bool fits_first_row(struct layout *layout, struct fg_text line)
{
    for (const char *separator = ";\t, "; *separator; separator++) {
        struct fg_row row = fg_row_split(line, layout->separator = *separator);
        struct point point;
        choose_columns(layout, row.count);
        layout->has_clock = fg_field_to_clock(row.fields[layout->time], &point.time);
        if (to_point(layout, &row, &point))
            return true;
    }
    return false;
}

static bool is_damaged_row(struct fg_text line)
{
    for (const char *separator = ";\t, "; *separator; separator++) {
        struct fg_row row = fg_row_split(line, *separator);
        long double number;
        if (fg_field_to_number(row.fields[0], &number) ||
            (row.count == 2 && *separator != ' ' && fg_field_to_number(row.fields[1], &number)))
            return true;
    }
    return false;
}

static bool has_letters(struct fg_text line)
{
    for (size_t i = 0; i < line.length; i++) {
        if ((line.data[i] | 0x20) >= 'a' && (line.data[i] | 0x20) <= 'z')
            return true;
    }
    return false;
}

/* The last line of words before the first row has the headings. Those before it are titles. */
static bool infer_layout(struct layout *layout, struct fg_text head)
{
    enum { MAX_TITLE_LINES = 20 };
    *layout = (struct layout){.heading = FG_TEXT("")};
    struct fg_lines lines = fg_lines_of(head);
    for (struct fg_text line; lines.number <= MAX_TITLE_LINES && fg_lines_next(&lines, &line);) {
        layout->first_row = lines.number;
        if (!fg_text_drop_prefix(&line, "#") && fits_first_row(layout, line))
            return true;
        if (has_letters(line) && !is_damaged_row(line))
            layout->heading = line;
    }
    return false;
}

/* Whether a line that failed to parse looks like a row. */
static bool is_stray(const struct layout *layout, size_t number, struct fg_text line)
{
    if (fg_text_starts(line, "#") || !fg_row_split(line, layout->separator).count)
        return false;
    return number < layout->first_row ? is_damaged_row(line)
                                      : !fg_text_equal(line, layout->heading);
}

static void record_separator(struct separator_use *use, char mark, struct fg_text field,
                             size_t line)
{
    long double number;
    if (!fg_text_first(field, mark))
        return;
    if (fg_field_may_have_thousands(field, mark))
        use->ambiguous_line = use->ambiguous_line ? use->ambiguous_line : line;
    else if (!use->for_decimals)
        use->for_decimals = fg_field_to_number(field, &number);
}

static bool parse_chunk(void *state, struct fg_lines *lines, struct fg_error *error)
{
    (void)error;
    struct parser *parser = state;
    const struct layout *layout = &parser->layout;
    for (struct fg_text line; fg_lines_next(lines, &line);) {
        struct fg_row row = fg_row_split(line, layout->separator);
        size_t number = ++parser->line_count;
        for (size_t i = 0; i < 2; i++) {
            struct fg_text field = row.fields[i ? layout->value : layout->time];
            record_separator(&parser->comma, ',', field, number);
            record_separator(&parser->point, '.', field, number);
        }
        struct point point;
        if (to_point(layout, &row, &point)) {
            fg_vector_push(&parser->points, point);
            parser->has_more_columns |= row.count > 2 && !layout->by_heading;
        } else if (is_stray(layout, number, line)) {
            fg_lines_skip(lines, line);
        }
    }
    return true;
}

/* The decimal separator is the point, unless some number can only be read with a decimal comma. */
static bool check_separators(const struct parser *parser, struct fg_error *error)
{
    bool has_commas = parser->comma.for_decimals;
    const struct separator_use *other = has_commas ? &parser->point : &parser->comma;
    return !other->ambiguous_line ||
           fg_fail(error,
                   "line %zu: a %s there could mean thousands or decimals; write numbers as 1234.5",
                   other->ambiguous_line, has_commas ? "point" : "comma");
}

static struct fg_unit_name unit_of_column(const struct layout *layout, size_t column)
{
    struct fg_row headings = fg_row_split(layout->heading, layout->separator);
    /* With blanks between fields, a unit in brackets is a field of its own. */
    bool is_apart = layout->separator == ' ' && headings.count == 4 && column < 2 &&
                    fg_text_starts(headings.fields[1], "(");
    return fg_heading_unit(headings.fields[is_apart ? 2 * column + 1 : column]);
}

enum { HOUR = 3600, DAY = 24 * HOUR };

static long double after_midnights(long double time, long double previous)
{
    return time + DAY * fmaxl(roundl((previous - time) / DAY), 0);
}

/* Times of day without a date wrap at midnight. That is detectable only if the lines are in order
 * to within an hour. */
static void pass_midnights(struct parser *parser, struct fg_profile *profile)
{
    struct point *points = parser->points.items;
    size_t count = parser->points.count;
    if (!parser->layout.has_clock || !count || points[0].time > 2 * DAY)
        return;
    long double last = points[0].time;
    for (size_t i = 1; i < count; i++) {
        long double time = after_midnights(points[i].time, last);
        if (time < last - HOUR)
            return;
        last = time;
    }
    if (last == points[count - 1].time)
        return;
    for (size_t i = 1; i < count; i++)
        points[i].time = after_midnights(points[i].time, points[i - 1].time);
    fg_profile_note(profile, FG_HINT,
                    "the times of day were taken to pass midnight; if they do not, sort the lines");
}

static bool measure(const struct parser *parser, double unit, struct fg_profile *profile,
                    struct fg_error *error)
{
    const struct layout *layout = &parser->layout;
    if (layout->has_clock)
        unit = 1e9;
    else if (unit <= 0)
        unit = fg_time_unit(fg_text_of(unit_of_column(layout, layout->time).text));
    long double first = INFINITY, last = -INFINITY, factor = unit > 0 ? unit : 1e9;
    for (size_t i = 0; i < parser->points.count; i++) {
        first = fminl(first, parser->points.items[i].time);
        last = fmaxl(last, parser->points.items[i].time);
    }
    const long double week = 7 * 24 * 3600e9L, century = 5200 * week;
    if ((last - first) * factor > century)
        return fg_fail(error, "its times would span a century; give their unit with --unitstime");
    if (unit <= 0 && ((last - first) * factor > week || last * factor > century))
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
    profile->origin.event = fg_text_copy(fg_text_of(unit_of_column(layout, layout->value).text));
    profile->origin.duration = (uint64_t)((last - first) * factor);
    return true;
}

static bool read_values(struct fg_input *input, struct fg_profile *profile, struct fg_error *error)
{
    static const struct fg_chunk_format format = {.parse = parse_chunk};
    struct parser parser = {0};
    if (!infer_layout(&parser.layout, input->head))
        return fg_fail(error, "it does not start with lines of a time and a value");
    struct fg_arena storage = {0};
    parser.layout.heading = fg_arena_copy(&storage, parser.layout.heading);
    bool done = fg_chunks_parse(input, &format, &parser, profile, error) &&
                check_separators(&parser, error);
    pass_midnights(&parser, profile);
    done = done && measure(&parser, input->options->time_unit, profile, error);
    free(parser.points.items);
    fg_arena_free(&storage);
    return done;
}

/* In perf script text, a tid and an address also look like two numbers. */
static bool has_perf_frame(struct fg_text line)
{
    struct fg_perf_header header;
    fg_perf_header_parse(line, false, &header);
    return has_letters(header.frame);
}

/* A line that ends in a number may be a folded stack, so it counts against this format even before
 * the first row. */
static bool probe_values(struct fg_text head)
{
    enum { LINES_TO_PROBE = 1000, MIN_ROWS_PER_OTHER_LINE = 2 };
    struct layout layout;
    if (!infer_layout(&layout, head))
        return false;
    size_t rows = 0, others = 0;
    struct fg_lines lines = fg_lines_of(head);
    for (struct fg_text line; lines.number < LINES_TO_PROBE && fg_lines_next(&lines, &line);) {
        struct fg_row row = fg_row_split(line, layout.separator);
        struct point point;
        if (to_point(&layout, &row, &point) && !(row.count > 2 && has_perf_frame(line)))
            rows++;
        else if (line.length && line.data[0] != '#')
            others += is_stray(&layout, lines.number, line) || fg_is_digit(fg_text_end(line)[-1]);
    }
    return rows > others * MIN_ROWS_PER_OTHER_LINE;
}

const struct fg_reader fg_values_reader = {
    .name = "values",
    .probe = probe_values,
    .read = read_values,
};
