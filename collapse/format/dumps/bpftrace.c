/* bpftrace.c: the reader of the maps that bpftrace prints. An entry is "@name[keys]: value". A key
 * that is a stack breaks the line, and a value that is a histogram follows on lines of its own:
 *
 *     @name[app,
 *         vfs_read+142
 *     ,
 *         read+13
 *     ]: 6
 */
#include "collapse/format/dumps/bpftrace_maps.h"
#include "collapse/format/dumps/census.h"
#include "collapse/format/dumps/traced.h"
#include "collapse/format/text/messages.h"

#include <math.h>

enum state { BETWEEN_ENTRIES, IN_KEYS, IN_HISTOGRAM };

struct parser {
    struct fg_dump dump;
    struct fg_bpftrace_maps maps;
    struct fg_bpftrace_map *map; /* of the current entry */
    enum state state;
};

/* If the line starts an entry, removes "@name" from it, so that it starts with "[" or ":". */
static bool take_map_name(struct fg_text *line, struct fg_text *name)
{
    if (!fg_text_starts(*line, "@"))
        return false;
    const char *end = line->data + 1;
    while (end < fg_text_end(*line) &&
           (fg_is_digit(*end) || *end == '_' || ((*end | 0x20) >= 'a' && (*end | 0x20) <= 'z')))
        end++;
    struct fg_text rest = fg_text_from(*line, end);
    if (!fg_text_starts(rest, "[") && !fg_text_starts(rest, ": ") && !fg_text_is(rest, ":"))
        return false;
    *name = fg_text_before(*line, end);
    *line = rest;
    return true;
}

/* Finds the "]:" that ends the keys. */
static const char *find_end_of_keys(struct fg_text line)
{
    const char *colon = fg_text_last(line, ':');
    bool is_end = colon && colon > line.data && colon[-1] == ']' &&
                  (colon + 1 == fg_text_end(line) || colon[1] == ' ');
    return is_end ? colon - 1 : NULL;
}

/* Reads "512", "-8" or "16K". For "..." the bound is `infinity`. */
static bool to_bound(struct fg_text word, double infinity, double *bound)
{
    static const char suffixes[] = "KMGTPE";
    word = fg_text_trim(word);
    *bound = infinity;
    if (fg_text_is(word, "...") || !word.length)
        return word.length;
    const char *suffix = fg_text_first(fg_text_of(suffixes), fg_text_end(word)[-1]);
    word.length -= suffix != NULL;
    double sign = fg_text_drop_prefix(&word, "-") ? -1 : 1;
    uint64_t number;
    if (!fg_text_to_decimal(word, &number))
        return false;
    *bound = ldexp(sign * (double)number, suffix ? 10 * (int)(suffix - suffixes + 1) : 0);
    return true;
}

/* The range is "[2, 4)", "[1]", "(..., 0)" or "[100, ...)". Old versions print "[2, 3]". */
static bool parse_bucket(struct fg_text line, struct fg_measurement *bucket)
{
    line = fg_text_trim(line);
    if (!(fg_text_drop_prefix(&line, "[") || fg_text_drop_prefix(&line, "(")) ||
        !fg_text_ends(line, "|"))
        return false;
    struct fg_text range = fg_text_take_until(&line, '|');
    if (!fg_text_to_decimal(fg_text_take_last_word(&range), &bucket->count))
        return false;
    range = fg_text_trim_end(range);
    bool is_closed = fg_text_drop_suffix(&range, "]");
    if (!is_closed && !fg_text_drop_suffix(&range, ")"))
        return false;
    struct fg_text low = fg_text_take_until(&range, ',');
    if (!to_bound(low, -INFINITY, &bucket->value) ||
        !to_bound(range.length ? range : low, INFINITY, &bucket->limit))
        return false;
    bucket->limit += is_closed;
    return true;
}

/* stats() prints "count 3, average 4, total 12" or "{ .count = 3, .average = 4, .total = 12 }". The
 * total is used, since it can be summed. */
static void take_value(struct parser *parser, struct fg_text value)
{
    value = fg_text_trim(value);
    parser->state = value.length ? BETWEEN_ENTRIES : IN_HISTOGRAM;
    if (fg_text_find(value, "total ")) {
        fg_text_drop_suffix(&value, "}");
        value = fg_text_take_last_word(&value);
    }
    if (parser->state == IN_HISTOGRAM)
        fg_bpftrace_begin_histogram(parser->map, &parser->dump, &parser->maps.clock);
    else
        fg_bpftrace_add_value(parser->map, &parser->dump, value);
}

static void take_keys(struct parser *parser, struct fg_text line)
{
    const char *end = find_end_of_keys(line);
    fg_bpftrace_add_keys(&parser->dump, end ? fg_text_before(line, end) : line);
    if (end)
        take_value(parser, fg_text_from(line, end + 2));
}

static bool begin_entry(struct parser *parser, struct fg_text name, struct fg_text rest,
                        struct fg_error *error)
{
    if (parser->state == IN_KEYS)
        return fg_fail(error, "the entry before this one has no end; if two programs wrote to the "
                              "file, give bpftrace its own file with -o");
    if (!(parser->map = fg_bpftrace_map_named(&parser->maps, name, error)))
        return false;
    parser->state = IN_KEYS;
    if (fg_text_drop_prefix(&rest, "["))
        take_keys(parser, rest);
    else
        take_value(parser, fg_text_from(rest, rest.data + 1));
    return true;
}

static bool take_loss(struct fg_bpftrace_maps *maps, struct fg_text line)
{
    return fg_text_drop_prefix(&line, "Lost ") && fg_text_drop_suffix(&line, " events") &&
           fg_bpftrace_count_lost(maps, line);
}

static bool take_line(void *state, struct fg_lines *lines, struct fg_text line,
                      struct fg_error *error)
{
    struct parser *parser = state;
    struct fg_text name;
    struct fg_measurement bucket;
    if (take_map_name(&line, &name))
        return begin_entry(parser, name, line, error);
    if (!line.length || take_loss(&parser->maps, line))
        return true;
    if (parser->state == IN_HISTOGRAM && parse_bucket(line, &bucket) &&
        fg_histogram_add(&parser->map->histogram, bucket))
        return true;
    if (parser->state != IN_KEYS) {
        if (!fg_bpftrace_take_remark(&parser->maps, line))
            fg_lines_skip(lines, line);
    } else if (line.data[0] == ',' || line.data[0] == ']') {
        take_keys(parser, line);
    } else if (!fg_is_blank(line.data[0]) && fg_message_find(line)) {
        fg_lines_skip(lines, line);
    } else {
        fg_traced_add_frame(&parser->dump, line);
    }
    return true;
}

static bool finish(void *state, struct fg_error *error)
{
    struct parser *parser = state;
    return fg_bpftrace_choose(&parser->maps, parser->dump.options, parser->dump.profile, error);
}

static bool read_bpftrace(struct fg_input *input, struct fg_profile *profile,
                          struct fg_error *error)
{
    static const struct fg_dump_format format = {take_line, finish};
    struct parser parser = {0};
    input->unmet.map = NULL;
    bool done = fg_dump_read(&parser.dump, &format, input, profile, error);
    fg_bpftrace_maps_free(&parser.maps);
    return done;
}

/* The flag is set within keys that take several lines. */
static enum fg_line_role classify(struct fg_census_line *line)
{
    struct fg_text text = line->text, previous = line->previous, name;
    if (take_map_name(&text, &name)) {
        line->flag = fg_text_is(text, "[") || (text.data[0] == '[' && fg_text_ends(text, ","));
        if (line->flag)
            return FG_LINE_PENDING;
        return text.data[0] == '[' && find_end_of_keys(text) ? FG_LINE_LIKELY : FG_LINE_FRAMING;
    }
    if (line->flag) {
        line->flag = !((text.data[0] == ',' || text.data[0] == ']') && find_end_of_keys(text));
        bool is_frame = fg_is_blank(text.data[0]) && fg_traced_has_offset(text);
        return !line->flag || is_frame ? FG_LINE_CERTAIN : FG_LINE_PENDING;
    }
    if (parse_bucket(text, &(struct fg_measurement){0}))
        return take_map_name(&previous, &name) ? FG_LINE_CERTAIN : FG_LINE_FRAMING;
    return fg_bpftrace_is_banner(text) || fg_clock_is_time(text) ? FG_LINE_FRAMING : FG_LINE_OTHER;
}

static bool probe_bpftrace(struct fg_text head)
{
    return fg_census_claims(head, classify);
}

const struct fg_reader fg_bpftrace_reader = {
    .name = "bpftrace",
    .probe = probe_bpftrace,
    .read = read_bpftrace,
    .marks_threads = true,
};
