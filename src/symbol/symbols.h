/* symbols.h: what the symbol tables and debug information say about one address. */
#ifndef FG_SYMBOL_SYMBOLS_H
#define FG_SYMBOL_SYMBOLS_H

#include "base/text.h"
#include "base/vector.h"

enum fg_detail { FG_DETAIL_FUNCTION, FG_DETAIL_INLINES, FG_DETAIL_LINES };

/* The strings are borrowed from the symbol table or debug information. */
struct fg_symbol {
    struct fg_text name; /* not demangled; empty if unknown */
    const char *file;    /* with `line`, the position within this function; or NULL */
    unsigned line;
};

struct fg_symbols {
    /* The function, then the calls that were inlined into it, from the outermost in. */
    FG_VECTOR(struct fg_symbol) calls;
    uint64_t function_start; /* of a function without a name, or 0 */
};

/* Resets to a single function, whose name may be empty. */
static inline void fg_symbols_reset(struct fg_symbols *symbols, struct fg_text name)
{
    symbols->calls.count = 0;
    symbols->function_start = 0;
    fg_vector_push(&symbols->calls, (struct fg_symbol){.name = name});
}

#endif
