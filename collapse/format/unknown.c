#include "collapse/format/unknown.h"

#include "base/lines.h"

enum { EXCERPT_LENGTH = 80 };

bool fg_refuse_bare_returns(struct fg_text head, struct fg_error *error)
{
    while (fg_text_drop_suffix(&head, "\n") || fg_text_drop_suffix(&head, "\r"))
        ;
    if (fg_text_first(head, '\n') || fg_text_first(head, '\0') || !fg_text_first(head, '\r'))
        return false;
    fg_error_set(error, "its lines end in a bare CR; convert it with tr '\\r' '\\n'");
    return true;
}

static bool refuse_json(struct fg_text head, struct fg_error *error)
{
    static const char *const openings[] = {"{\"", "{\n", "{\r\n", "[{\"", "[\n", "[\r\n"};
    for (size_t i = 0; i < FG_COUNT(openings); i++) {
        if (fg_text_starts(head, openings[i])) {
            fg_error_set(error, "it is JSON, but no profile that fgraph knows; " FG_GIVE_STACKS);
            return true;
        }
    }
    return false;
}

bool fg_refuse_other_json(struct fg_text head, struct fg_error *error)
{
    struct fg_lines lines = fg_lines_of(head);
    return !fg_text_ends(fg_lines_peek(&lines), "}") && refuse_json(head, error);
}

/* Detects UTF-16LE without a byte-order mark, as iconv writes it. */
static bool is_wide_ascii(struct fg_text head)
{
    for (size_t i = 0; i < FG_MIN(head.length, EXCERPT_LENGTH); i++) {
        if ((head.data[i] == '\0') != (i % 2 == 1))
            return false;
    }
    return head.length > 1;
}

void fg_explain_unknown(struct fg_text head, bool is_all, struct fg_error *error)
{
    if (refuse_json(head, error))
        return;
    if (is_wide_ascii(head)) {
        fg_error_set(error, "it is " FG_UTF_16_ADVICE);
        return;
    }
    if (fg_text_first(head, '\0')) {
        fg_error_set(error, "it is binary data of no format that fgraph knows; " FG_GIVE_STACKS);
        return;
    }
    if (fg_text_starts(head, "Attach") && fg_text_find(head, " probe")) {
        fg_error_set(error, "bpftrace printed no map; count stacks as in @[ustack] = count(), and "
                            "end it with Ctrl-C or exit()");
        return;
    }
    if (fg_text_starts(head, "Sampling at ") || fg_text_starts(head, "Tracing ")) {
        fg_error_set(error, "the tracer printed its banner, but no counted stack; "
                            "trace a busier or a longer run, and end it with Ctrl-C");
        return;
    }
    struct fg_lines lines = fg_lines_of(head);
    bool has_comments = false;
    for (struct fg_text line; fg_lines_next(&lines, &line);) {
        has_comments |= fg_text_starts(line, "#");
        if (!line.length || fg_text_starts(line, "#"))
            continue;
        line.length = FG_MIN(line.length, EXCERPT_LENGTH);
        fg_error_set(error, "no stacks in a format that fgraph knows%s; line %zu is \"%.*s\"; %s",
                     is_all ? "" : " (the limit is 100,000 lines before the first)", lines.number,
                     FG_PRINTED(line), FG_GIVE_STACKS);
        return;
    }
    if (!is_all && lines.number >= FG_MAX_PROBED_LINES)
        fg_error_set(error, "its first %zu lines are blank or comments; remove them", lines.number);
    else if (!is_all)
        fg_error_set(error, "a line is longer than the limit of %d MiB",
                     FG_SAMPLE_SIZE_LIMIT >> 20);
    else if (has_comments)
        fg_error_set(error, "it has comments but no samples; record a busier or a longer run");
    else
        fg_error_set(error, "it is empty; check that the command that made it succeeded");
}
