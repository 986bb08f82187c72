/* location.h: what is known of the code at one address. */
#ifndef FG_SYMBOL_LOCATION_H
#define FG_SYMBOL_LOCATION_H

#include "base/text.h"
#include "base/vector.h"

/* Its texts are borrowed from whatever described it. */
struct fg_symbol {
    struct fg_text symbol; /* not demangled; empty if unknown */
    const char *file;      /* with `line`, the place in that function; or NULL */
    unsigned line;
};

struct fg_symbols {
    /* The function, then the calls that were inlined into it, from the outermost in. */
    FG_VECTOR(struct fg_symbol) calls;
    uint64_t function_start; /* of a function without a symbol, or 0 */
};

#endif
