/* dtrace.c: the reader of DTrace's aggregations by stack(), ustack() and jstack(). Other keys, such
 * as execname and pid, share a line before the frames, or the count's line after them. */
#include "collapse/format/dumps/census.h"
#include "collapse/format/dumps/traced.h"

#define FRAME_INDENT "              "

struct parser {
    struct fg_dump dump;
    /* A number before any frame: a key if frames follow, or else an empty stack's count. */
    struct fg_buffer undecided;
};

static bool is_address(struct fg_text text)
{
    uint64_t address;
    return fg_text_drop_prefix(&text, "0x") && fg_text_to_hex(text, &address);
}

/* The line is like "libc.so.1`read+0x15". In prose, the first backtick starts a word. */
static bool has_module(struct fg_text line)
{
    const char *backtick = fg_text_first(line, '`');
    return backtick && backtick > line.data && !fg_is_blank(backtick[-1]);
}

static bool is_native_frame(struct fg_text line)
{
    return has_module(line) || is_address(fg_text_trim(line));
}

static bool is_frame(struct fg_text line)
{
    return is_native_frame(line) || (fg_text_drop_prefix(&line, FRAME_INDENT) &&
                                     !fg_is_digit(line.data[0]) && line.data[0] != ' ');
}

static bool is_column_heading(struct fg_text line)
{
    return fg_text_is(fg_text_take_word(&line), "CPU") &&
           fg_text_is(fg_text_take_word(&line), "ID") &&
           fg_text_is(fg_text_trim(line), "FUNCTION:NAME");
}

/* The row of the probe that printed: "0  64091  :tick-60s". */
static bool is_probe_row(struct fg_text line)
{
    struct fg_text cpu = fg_text_take_word(&line), id = fg_text_take_word(&line);
    return fg_dump_is_number(cpu) && fg_dump_is_number(id) && fg_text_first(line, ':');
}

static bool is_framing(struct fg_text line)
{
    if (fg_text_drop_prefix(&line, "dtrace:"))
        return fg_text_find(line, " matched ") || fg_text_ends(line, " has exited");
    return is_column_heading(line);
}

/* A line of keys is indented by two blanks, and a number in it is aligned to the right. */
static bool has_keys(struct fg_text line)
{
    return fg_text_drop_prefix(&line, "  ") &&
           (line.data[0] != ' ' || fg_dump_is_number(fg_text_take_word(&line)));
}

/* Keys are padded with two or more blanks, so a single blank is part of a key. */
static void add_keys(struct fg_dump *dump, struct fg_text keys)
{
    while ((keys = fg_text_trim(keys)).length) {
        const char *gap = fg_text_find(keys, "  ");
        const char *end = gap ? gap : fg_text_end(keys);
        fg_dump_add_label(dump, fg_text_before(keys, end));
        keys = fg_text_from(keys, end);
    }
}

static bool decide(struct parser *parser, bool is_key, struct fg_error *error)
{
    struct fg_text number = fg_buffer_text(&parser->undecided);
    parser->undecided.count = 0;
    if (is_key)
        fg_dump_add_label(&parser->dump, number);
    return is_key || !number.length || fg_dump_count_as(&parser->dump, number, error);
}

static bool take_line(void *state, struct fg_lines *lines, struct fg_text line,
                      struct fg_error *error)
{
    struct parser *parser = state;
    struct fg_dump *dump = &parser->dump;
    bool has_frame = is_frame(line);
    if (!decide(parser, has_frame, error))
        return false;
    if (has_frame) {
        fg_traced_add_frame(dump, line);
        return true;
    }
    fg_traced_end_part(dump);
    if (!line.length || is_framing(line))
        return true;
    if (is_probe_row(line)) {
        fg_dump_abandon_stack(dump);
        return true;
    }
    if (fg_text_find(line, "- Distribution -"))
        return fg_fail(error, "DTrace's quantize() and its like are not read; "
                              "aggregate stacks with count() or sum()");
    struct fg_text keys = line, last = fg_text_take_last_word(&keys);
    if (dump->frames.count && fg_dump_is_number(last) && !fg_text_starts(line, "dtrace:")) {
        add_keys(dump, keys);
        return fg_dump_count_as(dump, last, error);
    }
    if (fg_dump_is_number(fg_text_trim(line)))
        fg_buffer_add(&parser->undecided, last);
    else if (has_keys(line))
        add_keys(dump, line);
    else if (fg_text_starts(line, "dtrace:"))
        fg_lines_skip(lines, line);
    else
        fg_dump_skip_line(dump, lines, line);
    return true;
}

static bool finish(void *state, struct fg_error *error)
{
    struct parser *parser = state;
    if (!decide(parser, false, error))
        return false;
    if (!parser->dump.frame_count)
        return fg_fail(error, "DTrace caught no stacks; aggregate as in @[ustack()] = count(), "
                              "and trace a busier or a longer run");
    return parser->dump.profile->columns[FG_WEIGHTS].count ||
           fg_fail(error, "its stacks have no counts; aggregate as in @[ustack()] = count()");
}

static bool read_dtrace(struct fg_input *input, struct fg_profile *profile, struct fg_error *error)
{
    static const struct fg_dump_format format = {take_line, finish};
    struct parser parser = {0};
    bool done = fg_dump_read(&parser.dump, &format, input, profile, error);
    fg_buffer_free(&parser.undecided);
    return done;
}

/* A count is the last word of an indented line, and is padded. */
static bool ends_in_count(struct fg_text line)
{
    return fg_text_starts(line, "  ") && fg_dump_is_number(fg_text_take_last_word(&line)) &&
           fg_text_ends(line, "  ");
}

static bool is_typical_frame(struct fg_text line)
{
    return fg_text_drop_prefix(&line, FRAME_INDENT) && line.data[0] != ' ' && has_module(line);
}

static enum fg_line_role classify(struct fg_census_line *line)
{
    struct fg_text text = line->text;
    if (is_column_heading(text) || is_typical_frame(text))
        return FG_LINE_LIKELY;
    if (is_framing(text) || is_probe_row(text))
        return FG_LINE_FRAMING;
    if (ends_in_count(text) && fg_text_starts(line->previous, "  ") &&
        is_native_frame(line->previous))
        return is_typical_frame(line->previous) ? FG_LINE_CERTAIN : FG_LINE_LIKELY;
    return has_keys(text) || is_frame(text) ? FG_LINE_PENDING : FG_LINE_OTHER;
}

static bool probe_dtrace(struct fg_text head)
{
    return fg_census_claims(head, classify);
}

const struct fg_reader fg_dtrace_reader = {
    .name = "dtrace",
    .probe = probe_dtrace,
    .read = read_dtrace,
    .marks_threads = true,
};
