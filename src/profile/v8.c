#include "profile/v8.h"

#include "base/memory.h"

/* The viewer's labels.js has these too, and its test reads them from here. */
static const struct {
    const char *tag;
    enum fg_v8_code code;
} tags[] = {
    {"JS:", FG_V8_FUNCTION},       {"LazyCompile:", FG_V8_FUNCTION},
    {"Function:", FG_V8_FUNCTION}, {"InterpretedFunction:", FG_V8_FUNCTION},
    {"Script:", FG_V8_SCRIPT},     {"Eval:", FG_V8_SCRIPT},
    {"Builtin:", FG_V8_BUILTIN},   {"BytecodeHandler:", FG_V8_BUILTIN},
};

enum fg_v8_code fg_v8_drop_tag(struct fg_text *name)
{
    for (size_t i = 0; i < FG_COUNT(tags); i++) {
        struct fg_text rest = *name;
        /* "Function::call" is C++. */
        if (!fg_text_drop_prefix(&rest, tags[i].tag) || fg_text_starts(rest, ":"))
            continue;
        while (rest.length && rest.data[0] && strchr("*~^+'", rest.data[0]))
            rest = fg_text_from(rest, rest.data + 1);
        *name = rest;
        return tags[i].code;
    }
    return FG_NOT_V8;
}

/* Removes ":12" from the end of the text, and returns the digits or nothing. */
static struct fg_text take_last_number(struct fg_text *text)
{
    const char *colon = fg_text_last(*text, ':');
    struct fg_text digits = colon ? fg_text_from(*text, colon + 1) : FG_TEXT("");
    if (!fg_text_to_decimal(digits, &(uint64_t){0}))
        return FG_TEXT("");
    *text = fg_text_before(*text, colon);
    return digits;
}

/* Returns the space between a name and a path, or NULL. Both may hold spaces, as in "get size" and
 * "/My Apps/a.js". A path without a slash, such as "node:fs", is known by the line after it. */
static const char *find_separator(struct fg_text text, bool has_line)
{
    const char *space = fg_text_first(text, ' ');
    if (!space || space == text.data)
        return space;
    const char *slash = fg_text_first(fg_text_from(text, space), '/');
    if (slash)
        return fg_text_last(fg_text_before(text, slash), ' ');
    return has_line ? fg_text_last(text, ' ') : NULL;
}

bool fg_v8_parse_function(struct fg_text name, struct fg_v8_function *function)
{
    enum fg_v8_code code = fg_v8_drop_tag(&name);
    if (code != FG_V8_FUNCTION && code != FG_V8_SCRIPT)
        return false;
    bool has_tier = name.data[-1] != ':';
    struct fg_text last = take_last_number(&name), before_last = take_last_number(&name);
    const char *separator = find_separator(name, last.length);
    *function = (struct fg_v8_function){
        .name = separator ? fg_text_before(name, separator) : name,
        .path = separator ? fg_text_from(name, separator + 1) : FG_TEXT(""),
        .line = before_last.length ? before_last : last,
    };
    fg_text_drop_prefix(&function->path, "file://");
    /* A tag alone proves little: "Script:update" is a method in Lua. */
    return has_tier || separator;
}

bool fg_v8_is_builtin(struct fg_text name)
{
    return fg_text_starts(name, "Builtins_") || fg_v8_drop_tag(&name) == FG_V8_BUILTIN;
}
