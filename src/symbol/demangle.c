#include "symbol/demangle.h"

#include <libiberty/demangle.h>
#include <setjmp.h>

/* libiberty limits the recursion of its other demanglers, but not that of D's. */
enum { MAX_D_LENGTH = 2048 };

/* Substitutions let a symbol of 200 bytes stand for a name of terabytes. */
enum { MAX_NAME_LENGTH = 1 << 20 };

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

struct output {
    struct fg_buffer name;
    jmp_buf too_long;
};

static void take_piece(const char *piece, size_t length, void *context)
{
    struct output *output = context;
    fg_buffer_add_bytes(&output->name, piece, length);
    if (output->name.count > MAX_NAME_LENGTH)
        longjmp(output->too_long, 1);
}

typedef int demangler(const char *symbol, int options, demangle_callbackref take, void *context);

/* libiberty's callbacks have no other way to stop it. */
static bool run_until_too_long(demangler *run, const char *symbol, int options,
                               struct output *output)
{
    if (setjmp(output->too_long))
        return false;
    return run(symbol, options, take_piece, output);
}

/* Returns a name for the caller to free, or NULL. */
static char *demangle_with(demangler *run, const char *symbol, int options)
{
    struct output output = {0};
    if (run_until_too_long(run, symbol, options, &output))
        fg_buffer_string(&output.name);
    else
        fg_buffer_free(&output.name);
    return output.name.items;
}

/* The parts into which GCC splits a function, such as "f() [clone .cold]", get its name. */
static char *demangle_cxx(const char *symbol, int options)
{
    char *readable = demangle_with(cplus_demangle_v3_callback, symbol, options);
    char *clone = readable ? strstr(readable, " [clone ") : NULL;
    if (clone)
        *clone = '\0';
    return readable;
}

/* "camlStdlib__List__map_123" is "Stdlib.List.map_123", as in perf. The number tells apart
 * functions of one name. "$2b" is an escaped "+". */
static char *demangle_ocaml(struct fg_text symbol)
{
    if (!fg_text_find(symbol, "__") && !fg_text_first(symbol, '.'))
        return NULL;
    struct fg_buffer name = {0};
    fg_text_drop_prefix(&symbol, "caml");
    while (symbol.length) {
        uint64_t byte = (unsigned char)symbol.data[0], escaped;
        size_t length = 1;
        if (fg_text_starts(symbol, "__")) {
            byte = '.';
            length = 2;
        } else if (byte == '$' && symbol.length >= 3 &&
                   fg_text_to_hex((struct fg_text){symbol.data + 1, 2}, &escaped) && escaped) {
            byte = escaped;
            length = 3;
        }
        fg_vector_push(&name, (char)byte);
        symbol = fg_text_from(symbol, symbol.data + length);
    }
    fg_vector_push(&name, '\0');
    return name.items;
}

static bool is_ocaml(struct fg_text symbol)
{
    return fg_text_drop_prefix(&symbol, "caml") && symbol.length && symbol.data[0] >= 'A' &&
           symbol.data[0] <= 'Z';
}

static bool is_mangled(struct fg_text symbol)
{
    return fg_text_starts(symbol, "_Z") || fg_text_starts(symbol, "_R") ||
           fg_text_starts(symbol, "_D") || is_ocaml(symbol);
}

/* Returns a name for the caller to free, or NULL. */
static char *demangle_any(const char *symbol, int cxx_options)
{
    if (symbol[0] != '_')
        return demangle_ocaml(fg_text_of(symbol));
    if (symbol[1] == 'D')
        return strlen(symbol) <= MAX_D_LENGTH ? dlang_demangle(symbol, DMGL_NO_OPTS) : NULL;
    char *readable = demangle_with(rust_demangle_callback, symbol, DMGL_NO_OPTS);
    return readable || symbol[1] != 'Z' ? readable : demangle_cxx(symbol, cxx_options);
}

static struct fg_text demangle(struct fg_text symbol, int cxx_options, struct fg_buffer *storage)
{
    struct fg_text version = FG_TEXT("");
    char *readable = NULL;
    storage->count = 0;
    if (is_mangled(symbol)) {
        const char *at = fg_text_first(symbol, '@');
        version = at ? fg_text_from(symbol, at) : version;
        fg_buffer_add_bytes(storage, symbol.data, symbol.length - version.length);
        readable = demangle_any(fg_buffer_string(storage), cxx_options);
    } else if (has_rust_hash(symbol)) {
        mangle_path(symbol, storage);
        symbol.length -= RUST_HASH_LENGTH;
        readable = rust_demangle(fg_buffer_string(storage), DMGL_NO_OPTS);
    }
    if (!readable)
        return symbol;
    storage->count = 0;
    fg_buffer_add(storage, fg_text_of(readable));
    fg_buffer_add(storage, version);
    free(readable);
    return fg_buffer_text(storage);
}

struct fg_text fg_demangle(struct fg_text symbol, struct fg_buffer *storage)
{
    return demangle(symbol, DMGL_NO_OPTS, storage);
}

struct fg_text fg_demangle_signature(struct fg_text symbol, struct fg_buffer *storage)
{
    return demangle(symbol, DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP, storage);
}
