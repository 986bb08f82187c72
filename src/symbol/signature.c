#include "symbol/signature.h"

#include "base/memory.h"

static bool is_word_byte(char c)
{
    return fg_is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '$' ||
           c & 0x80;
}

/* An argument list touches the name that it belongs to. */
static bool may_take_arguments(struct fg_text name, struct fg_text rest)
{
    if (!name.length)
        return false;
    if (fg_text_ends(name, "operator") && fg_text_starts(rest, "()") &&
        (name.length == 8 || !is_word_byte(name.data[name.length - 9])))
        return false;
    char last = name.data[name.length - 1];
    if (is_word_byte(last) || (last && strchr(">])}", last)))
        return true;
    /* Otherwise only an operator will do: its symbol, or the type that it converts to. */
    struct fg_text end =
        fg_text_from(name, fg_text_end(name) - FG_MIN(name.length, sizeof "operator<=>" - 1));
    return (last != ':' && fg_text_find(end, "operator")) ||
           ((last == '*' || last == '&') && fg_text_find(name, "::operator "));
}

static const char *find_closing(struct fg_text group)
{
    size_t depth = 0;
    for (size_t i = 0; i < group.length; i++) {
        depth += group.data[i] == '(';
        if (group.data[i] == ')' && --depth == 0)
            return group.data + i;
    }
    return NULL;
}

/* A JVM's "V", "[I" or "Ljava/lang/String;", of which perf maps often have only the start. */
static bool is_java_type(struct fg_text text)
{
    while (fg_text_drop_prefix(&text, "["))
        ;
    return text.length == 1 ? text.data[0] && strchr("BCDFIJLSVZ", text.data[0])
                            : fg_text_starts(text, "L") && !fg_text_first(text, ' ');
}

/* Whether the text could follow the argument list at the end of a symbol. */
static bool is_trailer(struct fg_text text)
{
    static const char *const qualifiers[] = {" const",    " volatile", " restrict",
                                             " noexcept", " &&",       " &"};
    for (size_t i = 0; i < FG_COUNT(qualifiers); i++)
        fg_text_drop_prefix(&text, qualifiers[i]);
    /* Brackets hold GCC's "[clone .cold]" or the tier of a .NET method. */
    bool is_bracketed =
        (fg_text_starts(text, "[") || fg_text_starts(text, " [")) && fg_text_ends(text, "]");
    return !text.length || is_bracketed || is_java_type(text) || fg_text_starts(text, " (.") ||
           fg_text_starts(text, "@");
}

struct fg_text fg_without_arguments(struct fg_text symbol)
{
    struct fg_text rest = symbol;
    for (const char *open; (open = fg_text_first(rest, '('));) {
        struct fg_text name = fg_text_before(symbol, open), group = fg_text_from(symbol, open);
        const char *close = find_closing(group);
        if (!close) /* The symbol was cut short. */
            return may_take_arguments(name, group) ? name : symbol;
        rest = fg_text_from(symbol, close + 1);
        if (may_take_arguments(name, group) && is_trailer(rest))
            return name;
    }
    return symbol;
}
