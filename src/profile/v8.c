#include "profile/v8.h"

#include "base/memory.h"

/* The viewer's labels.js has these too, and its test reads them from here. */
static const struct {
    const char *tag;
    enum fg_v8_code code;
} tags[] = {
    {"JS:", FG_V8_FUNCTION},       {"LazyCompile:", FG_V8_FUNCTION},
    {"Function:", FG_V8_FUNCTION}, {"InterpretedFunction:", FG_V8_FUNCTION},
    {"Script:", FG_V8_OTHER},      {"Eval:", FG_V8_OTHER},
    {"Builtin:", FG_V8_OTHER},     {"BytecodeHandler:", FG_V8_OTHER},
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
