/* dtrace.c: the reader of DTrace's aggregations by stack(), ustack() and jstack(). Other keys, such
 * as execname and pid, share a line before the frames, or the count's line after them. */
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

static bool is_native_frame(struct fg_text line)
{
    return fg_text_first(line, '`') || is_address(fg_text_trim(line));
}

static bool is_frame(struct fg_text line)
{
    return is_native_frame(line) || (fg_text_drop_prefix(&line, FRAME_INDENT) &&
                                     !fg_is_digit(line.data[0]) && line.data[0] != ' ');
}

/* The column headings, or the row of the probe that printed: "0  64091  :tick-60s". */
static bool is_heading(struct fg_text line)
{
    struct fg_text cpu = fg_text_take_word(&line), id = fg_text_take_word(&line);
    if (fg_text_is(cpu, "dtrace:"))
        return fg_text_find(line, " matched ") || fg_text_ends(line, " has exited");
    return (fg_text_is(cpu, "CPU") && fg_text_is(id, "ID")) ||
           (fg_dump_is_number(cpu) && fg_dump_is_number(id) && fg_text_first(line, ':'));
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
    if (!line.length || is_heading(line))
        return true;
    struct fg_text keys = line, last = fg_text_take_last_word(&keys);
    if (dump->frames.count && fg_dump_is_number(last) && !fg_text_starts(line, "dtrace:")) {
        add_keys(dump, keys);
        return fg_dump_count_as(dump, last, error);
    }
    if (fg_dump_is_number(fg_text_trim(line)))
        fg_buffer_add(&parser->undecided, last);
    else if (fg_is_blank(line.data[0]))
        add_keys(dump, line);
    else
        fg_lines_skip(lines, line);
    return true;
}

static bool finish(void *parser, struct fg_error *error)
{
    return decide(parser, false, error);
}

static bool read_dtrace(struct fg_input *input, struct fg_profile *profile, struct fg_error *error)
{
    static const struct fg_dump_format format = {take_line, finish};
    struct parser parser = {0};
    bool done = fg_dump_read(&parser.dump, &format, input, profile, error);
    fg_buffer_free(&parser.undecided);
    return done;
}

/* An indented frame, then an indented line that ends in a count. */
static bool probe_dtrace(struct fg_text head)
{
    struct fg_lines lines = fg_lines_of(head);
    for (struct fg_text line, last = FG_TEXT(""); fg_lines_next(&lines, &line); last = line) {
        struct fg_text keys = line;
        if (fg_text_starts(last, "  ") && fg_text_starts(line, "  ") &&
            fg_dump_is_number(fg_text_take_last_word(&keys)) && fg_text_ends(keys, "  ") &&
            is_native_frame(last))
            return true;
    }
    return false;
}

const struct fg_reader fg_dtrace_reader = {
    .name = "dtrace",
    .probe = probe_dtrace,
    .read = read_dtrace,
    .has_signature = true,
    .marks_threads = true,
};
