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
#include "collapse/format/dumps/traced.h"
#include "collapse/format/text/messages.h"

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

/* A key can be a C++ name, with commas of its own within brackets. */
static void add_keys(struct fg_dump *dump, struct fg_text keys)
{
    const char *start = keys.data;
    size_t depth = 0;
    for (const char *at = start; at < fg_text_end(keys); at++) {
        depth += *at == '<' || *at == '(';
        depth -= depth && (*at == '>' || *at == ')');
        if (*at == ',' && !depth) {
            fg_dump_add_label(dump, fg_text_between(start, at));
            start = at + 1;
        }
    }
    fg_dump_add_label(dump, fg_text_from(keys, start));
}

/* stats() prints "count 3, average 4, total 12" or "{ .count = 3, .average = 4, .total = 12 }". The
 * total is used, since it can be summed. */
static bool to_weight(struct fg_text value, uint64_t *weight, struct fg_error *error)
{
    if (fg_text_find(value, "total ")) {
        fg_text_drop_suffix(&value, "}");
        value = fg_text_take_last_word(&value);
    }
    if (fg_dump_is_number(value))
        return fg_dump_to_weight(value, weight, error);
    value.length = FG_MIN(value.length, 40);
    return fg_fail(error, "the value \"%.*s\" is not a number; use count() or sum()",
                   FG_PRINTED(value));
}

static void take_value(struct parser *parser, struct fg_text value)
{
    struct fg_bpftrace_map *map = parser->map;
    map->has_stacks |= parser->dump.frames.count > 0;
    fg_stack_id stack = fg_dump_take_stack(&parser->dump);
    value = fg_text_trim(value);
    parser->state = value.length ? BETWEEN_ENTRIES : IN_HISTOGRAM;
    struct fg_error value_error;
    uint64_t weight;
    if (!value.length) {
        fg_histogram_begin(&map->histogram, stack, &parser->maps.clock);
    } else if (to_weight(value, &weight, &value_error)) {
        fg_column_add(&map->weights, stack, weight);
    } else if (!map->value_error) {
        map->value_error = FG_NEW(struct fg_error, 1);
        *map->value_error = value_error;
    }
}

static void take_keys(struct parser *parser, struct fg_text line)
{
    const char *end = find_end_of_keys(line);
    fg_traced_end_part(&parser->dump);
    add_keys(&parser->dump, end ? fg_text_before(line, end) : line);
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

static bool is_banner(struct fg_text line)
{
    return (fg_text_starts(line, "Attach") && fg_text_find(line, " probe")) ||
           fg_text_find(line, "Ctrl-C");
}

static bool take_line(void *state, struct fg_lines *lines, struct fg_text line,
                      struct fg_error *error)
{
    struct parser *parser = state;
    struct fg_text name;
    if (take_map_name(&line, &name))
        return begin_entry(parser, name, line, error);
    if (!line.length)
        return true;
    if (parser->state == IN_HISTOGRAM && fg_histogram_add(&parser->map->histogram, line))
        return true;
    if (parser->state != IN_KEYS) {
        if (!is_banner(line) && !fg_clock_take(&parser->maps.clock, line))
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

/* An entry's first line has all its keys, or ends where a stack or a histogram follows. */
static bool probe_bpftrace(struct fg_text head)
{
    struct fg_lines lines = fg_lines_of(head);
    for (struct fg_text line, name; fg_lines_next(&lines, &line);) {
        fg_text_drop_prefix(&line, "^C");
        if (take_map_name(&line, &name) &&
            (line.data[0] == ':'
                 ? fg_histogram_is_bucket(fg_lines_peek(&lines))
                 : find_end_of_keys(line) || fg_text_is(line, "[") || fg_text_ends(line, ",")))
            return true;
    }
    return false;
}

const struct fg_reader fg_bpftrace_reader = {
    .name = "bpftrace",
    .probe = probe_bpftrace,
    .read = read_bpftrace,
    .has_signature = true,
    .marks_threads = true,
};
