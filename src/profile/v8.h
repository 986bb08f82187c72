/* v8.h: the names that V8 gives to its code, as in "JS:*parse /app/main.js:12:3". */
#ifndef FG_V8_H
#define FG_V8_H

#include "base/text.h"

enum fg_v8_code {
    FG_NOT_V8,
    FG_V8_FUNCTION, /* whose tag varies with V8's version and the function's tier */
    FG_V8_SCRIPT,   /* the top level of a file or of an eval */
    FG_V8_BUILTIN,
};

/* Removes the tag and the tier mark from the name, if it has them. */
enum fg_v8_code fg_v8_drop_tag(struct fg_text *name);

/* Any of the parts may be empty. */
struct fg_v8_function {
    struct fg_text name, path, line;
};

/* Splits the name of a function or a script. Fails for any other name. */
bool fg_v8_parse_function(struct fg_text name, struct fg_v8_function *function);

/* Whether it is a built-in or a bytecode handler, by its symbol or by its name in a perf map. */
bool fg_v8_is_builtin(struct fg_text name);

#endif
