/* v8.h: the names that V8 gives to its code, as in "JS:*parse /app/main.js:12:3". */
#ifndef FG_V8_H
#define FG_V8_H

#include "base/text.h"

enum fg_v8_code {
    FG_NOT_V8,
    FG_V8_FUNCTION, /* whose tag varies with V8's version and the function's tier */
    FG_V8_OTHER,
};

/* Removes the tag and the tier mark from the name, if it has them. */
enum fg_v8_code fg_v8_drop_tag(struct fg_text *name);

#endif
