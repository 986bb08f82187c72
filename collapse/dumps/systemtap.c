/* systemtap.c: the reader of SystemTap's print_stack() and print_ustack(), each stack followed by
 * its count on a line of its own. */
#include "collapse/dumps/traced.h"

static bool is_frame(struct fg_text line)
{
    struct fg_text address = fg_text_take_word(&line);
    uint64_t value;
    return fg_text_drop_prefix(&address, "0x") && fg_text_to_hex(address, &value) &&
           (!line.length || fg_text_starts(line, " : ") || fg_text_starts(line, " ["));
}

static bool take_line(void *parser, struct fg_lines *lines, struct fg_text line,
                      struct fg_error *error)
{
    struct fg_dump *dump = parser;
    struct fg_text text = fg_text_trim(line);
    if (fg_dump_is_number(text)) {
        fg_traced_end_part(dump);
        return fg_dump_count_as(dump, text, error);
    }
    if (is_frame(text))
        fg_traced_add_frame(dump, text);
    else if (text.length && !fg_text_starts(text, "Pass "))
        fg_lines_skip(lines, line);
    return true;
}

static bool read_systemtap(struct fg_input *input, struct fg_profile *profile,
                           struct fg_error *error)
{
    static const struct fg_dump_format format = {take_line};
    return fg_dump_read(&(struct fg_dump){0}, &format, input, profile, error);
}

/* A count, after a frame with a symbol. Bare addresses alone could be any tracer's. */
static bool probe_systemtap(struct fg_text head)
{
    struct fg_lines lines = fg_lines_of(head);
    bool has_symbol = false;
    for (struct fg_text line; fg_lines_next(&lines, &line);) {
        if (has_symbol && fg_dump_is_number(fg_text_trim(line)))
            return true;
        if (line.length)
            has_symbol = is_frame(line) && (has_symbol || fg_text_find(line, " : "));
    }
    return false;
}

const struct fg_reader fg_systemtap_reader = {
    .name = "systemtap",
    .probe = probe_systemtap,
    .read = read_systemtap,
    .has_signature = true,
    .marks_threads = true,
};
