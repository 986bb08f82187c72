#include "collapse/format/text/folded_line.h"

#include "collapse/format/text/messages.h"

/* A thread's name may start with '#', but has no blanks. */
bool fg_folded_is_comment(struct fg_text line)
{
    if (line.data[0] != '#')
        return false;
    struct fg_text rest = line;
    struct fg_text first = fg_text_take_word(&rest);
    struct fg_count count;
    if (fg_text_first(first, ';'))
        return false;
    return first.length == 1 || fg_text_ends(first, ":") || fg_text_ends(first, "#") ||
           fg_count_parse(fg_text_trim(rest), &count) != FG_COUNT_VALID;
}

static enum fg_count_status take_count(struct fg_folded_line *line, struct fg_count *count)
{
    line->word = fg_text_take_last_word(&line->stack);
    line->stack = fg_text_trim_end(line->stack);
    return line->stack.length ? fg_count_parse(line->word, count) : FG_COUNT_NONE;
}

/* Some messages end in a number too, as "Warning: lost 3" and "... at line 12." do. */
static bool is_prose(struct fg_text line, enum fg_count_status status)
{
    const char *semicolon = fg_text_first(line, ';');
    if (!semicolon)
        return status != FG_COUNT_VALID || fg_text_ends(line, ".") || fg_message_find(line);
    struct fg_text root = fg_text_before(line, semicolon);
    return fg_text_first(root, ' ') && fg_message_find(root) == root.data;
}

enum fg_count_status fg_folded_split(struct fg_text text, bool two_counts,
                                     struct fg_folded_line *line)
{
    line->stack = text;
    enum fg_count_status status = take_count(line, &line->count);
    if (status == FG_COUNT_NONE || (status != FG_COUNT_TOO_LARGE && is_prose(text, status)))
        return FG_COUNT_NONE;
    if (two_counts && status == FG_COUNT_VALID)
        status = take_count(line, &line->before);
    line->stack = fg_text_trim(line->stack);
    return status;
}

enum fg_count_status fg_folded_split_frameless(struct fg_text text, bool two_counts,
                                               struct fg_folded_line *line)
{
    line->stack = FG_TEXT("[unknown]");
    if (!fg_text_drop_prefix(&text, " ") || fg_is_blank(text.data[0]))
        return FG_COUNT_NONE;
    bool valid = (!two_counts ||
                  fg_count_parse(fg_text_take_word(&text), &line->before) == FG_COUNT_VALID) &&
                 fg_count_parse(fg_text_trim(text), &line->count) == FG_COUNT_VALID;
    return valid ? FG_COUNT_VALID : FG_COUNT_NONE;
}

/* Prose and code have blanks after their semicolons, and a log's colours have them in escapes. */
bool fg_folded_is_deep(struct fg_text stack)
{
    return fg_text_first(stack, ';') && !fg_text_find(stack, "; ") && !fg_text_find(stack, ";\t") &&
           !fg_text_find(stack, "\033[");
}
