/* systemtap.c: the reader of SystemTap's backtraces. A stack's count follows it on a line of its
 * own or, as the example pf4.stp has it, comes first: "12 hits on cpu 0". */
#include "collapse/format/dumps/census.h"
#include "collapse/format/dumps/traced.h"

struct parser {
    struct fg_dump dump;
    bool has_heading; /* the current stack has a heading, and so ends at a blank line */
    uint64_t hits;
};

static bool is_frame(struct fg_text line)
{
    if (fg_traced_has_offset_and_module(line) && !fg_is_blank(line.data[0]))
        return true;
    struct fg_text address = fg_text_take_word(&line);
    uint64_t value;
    return fg_text_drop_prefix(&address, "0x") && fg_text_to_hex(address, &value) &&
           (!line.length || fg_text_starts(line, " : ") || fg_text_starts(line, " ["));
}

static bool parse_heading(struct fg_text line, uint64_t *hits)
{
    struct fg_text count = fg_text_take_word(&line);
    return fg_text_starts(line, " hits on cpu ") && fg_text_to_decimal(count, hits);
}

static bool is_framing(struct fg_text line)
{
    return fg_text_starts(line, "Pass ") || fg_text_ends(line, " samples recorded:");
}

static bool end_headed_stack(void *state, struct fg_error *error)
{
    (void)error;
    struct parser *parser = state;
    if (parser->has_heading) {
        fg_traced_end_part(&parser->dump);
        fg_dump_count(&parser->dump, parser->hits);
    }
    parser->has_heading = false;
    return true;
}

static bool take_line(void *state, struct fg_lines *lines, struct fg_text line,
                      struct fg_error *error)
{
    struct parser *parser = state;
    struct fg_dump *dump = &parser->dump;
    struct fg_text text = fg_text_trim(line);
    if (is_frame(text)) {
        fg_traced_add_frame(dump, text);
        return true;
    }
    end_headed_stack(parser, error);
    if (fg_dump_is_number(text)) {
        fg_traced_end_part(dump);
        return fg_dump_count_as(dump, text, error);
    }
    if (!text.length || is_framing(text))
        return true;
    parser->has_heading = parse_heading(text, &parser->hits);
    if (parser->has_heading)
        dump->profile->unit = FG_UNIT_SAMPLES;
    else if (fg_text_starts(text, "-"))
        fg_lines_skip(lines, line); /* it may divide a kernel stack from a user stack */
    else
        fg_dump_skip_line(dump, lines, line);
    return true;
}

static bool read_systemtap(struct fg_input *input, struct fg_profile *profile,
                           struct fg_error *error)
{
    static const struct fg_dump_format format = {take_line, end_headed_stack};
    struct parser parser = {0};
    return fg_dump_read(&parser.dump, &format, input, profile, error);
}

/* A count must be next to a stack with a symbol, since bare addresses could be any tracer's. The
 * flag is set in such a stack. */
static enum fg_line_role classify(struct fg_census_line *line)
{
    struct fg_text text = line->text;
    uint64_t hits;
    if (is_frame(text)) {
        line->flag |= fg_text_find(text, " : ") || fg_traced_has_offset_and_module(text);
        if (parse_heading(line->previous, &hits))
            return FG_LINE_CERTAIN;
        return line->flag ? FG_LINE_FRAMING : FG_LINE_PENDING;
    }
    bool ends_stack = line->flag && fg_dump_is_number(fg_text_trim(text));
    line->flag = false;
    return ends_stack ? FG_LINE_CERTAIN : FG_LINE_OTHER;
}

static bool probe_systemtap(struct fg_text head)
{
    return fg_census_claims(head, classify);
}

const struct fg_reader fg_systemtap_reader = {
    .name = "systemtap",
    .probe = probe_systemtap,
    .read = read_systemtap,
    .marks_threads = true,
};
