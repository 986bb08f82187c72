#include "symbol/demangle.h"

#include <libiberty/demangle.h>

enum { RUST_HASH_LENGTH = sizeof "::h0123456789abcdef" - 1 };

static bool has_rust_hash(struct fg_text symbol)
{
    if (symbol.length <= RUST_HASH_LENGTH)
        return false;
    struct fg_text hash = fg_text_from(symbol, fg_text_end(symbol) - RUST_HASH_LENGTH);
    uint64_t value;
    return fg_text_drop_prefix(&hash, "::h") && fg_text_to_hex(hash, &value);
}

/* A perf that does not know Rust demangles its symbols as C++, which leaves the hash and escapes
 * such as "$LT$". Mangling the name again lets Rust's demangler finish the job. */
static void mangle_path(struct fg_text path, struct fg_buffer *mangled)
{
    fg_buffer_add(mangled, FG_TEXT("_ZN"));
    while (path.length) {
        const char *separator = fg_text_find(path, "::");
        struct fg_text part = separator ? fg_text_before(path, separator) : path;
        fg_buffer_printf(mangled, "%zu%.*s", part.length, FG_PRINTED(part));
        path = fg_text_from(path, separator ? separator + 2 : fg_text_end(path));
    }
    fg_vector_push(mangled, 'E');
}

struct fg_text fg_demangle(struct fg_text symbol, struct fg_buffer *storage)
{
    struct fg_text version = FG_TEXT("");
    storage->count = 0;
    if (fg_text_starts(symbol, "_Z") || fg_text_starts(symbol, "_R")) {
        const char *at = fg_text_first(symbol, '@');
        version = at ? fg_text_from(symbol, at) : version;
        fg_buffer_add_bytes(storage, symbol.data, symbol.length - version.length);
    } else if (has_rust_hash(symbol)) {
        mangle_path(symbol, storage);
        symbol.length -= RUST_HASH_LENGTH;
    } else {
        return symbol;
    }
    char *readable = rust_demangle(fg_buffer_string(storage), DMGL_NO_OPTS);
    if (!readable && fg_text_starts(symbol, "_Z"))
        readable = cplus_demangle_v3(storage->items, DMGL_NO_OPTS);
    if (!readable)
        return symbol;
    storage->count = 0;
    fg_buffer_add(storage, fg_text_of(readable));
    fg_buffer_add(storage, version);
    free(readable);
    return fg_buffer_text(storage);
}
