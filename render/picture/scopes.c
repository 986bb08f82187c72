#include "render/picture/scopes.h"

static bool is_among(char c, const char *set)
{
    return c && strchr(set, c);
}

static struct fg_text take(struct fg_text *text, size_t length)
{
    struct fg_text taken = {text->data, length};
    *text = fg_text_from(*text, text->data + length);
    return taken;
}

static struct fg_text take_identifier(struct fg_text *text)
{
    size_t length = 0;
    while (length < text->length && fg_is_word_character(text->data[length]))
        length++;
    return take(text, length);
}

static bool drop_any_prefix(struct fg_text *text, const char *const *prefixes)
{
    while (*prefixes && !fg_text_drop_prefix(text, *prefixes))
        prefixes++;
    return *prefixes;
}

/* Whether the text after a dot is a name, and not the suffix of a clone or a library. */
static bool starts_name(struct fg_text text)
{
    static const char *const suffixes[] = {"cold",     "constprop", "isra", "llvm",
                                           "lto_priv", "part",      "so"};
    struct fg_text word = take_identifier(&text);
    for (size_t i = 0; i < FG_COUNT(suffixes); i++) {
        if (fg_text_is(word, suffixes[i]))
            return false;
    }
    return word.length ? !fg_is_digit(word.data[0]) : text.length && is_among(text.data[0], "$(<");
}

/* The address in Java's "Main$$Lambda/0x7f00" is part of the class's name. */
static size_t separator_length(struct fg_text text)
{
    if (fg_text_starts(text, "::"))
        return 2;
    if (fg_text_drop_prefix(&text, "/"))
        return !fg_text_starts(text, "0x");
    return fg_text_drop_prefix(&text, ".") && starts_name(text);
}

/* The brackets of an operator open no group. */
static size_t operator_length(struct fg_text text)
{
    static const char *const signs[] = {"()", "[]", "<=>", "->", "<<", ">>", "<", ">", "/", NULL};
    struct fg_text rest = text;
    if (!fg_text_drop_prefix(&rest, "operator"))
        return 0;
    fg_text_drop_prefix(&rest, " ");
    return drop_any_prefix(&rest, signs) ? text.length - rest.length : 0;
}

static size_t group_length(struct fg_text text)
{
    size_t depth = 1, length = 1;
    for (; depth && length < text.length; length++) {
        char c = text.data[length];
        bool is_arrow = c == '>' && text.data[length - 1] == '-';
        depth += is_among(c, "<([{");
        depth -= is_among(c, ">)]}") && !is_arrow;
    }
    return length;
}

/* The type in Rust's "<path::Type<T> as Trait>" and "<impl Trait for Type>". Any other group, such
 * as "<init>" or Go's "(*Type)", stays as it is. */
static struct fg_text implementing_type(struct fg_text group)
{
    static const char *const qualifiers[] = {"&",    "*",      "[",    "(",     "<",
                                             "mut ", "const ", "dyn ", "impl ", NULL};
    struct fg_text rest = group, type;
    if (!fg_text_drop_prefix(&rest, "<") ||
        !(fg_text_find(rest, "::") || fg_text_find(rest, " as ") || fg_text_first(rest, '<') ||
          fg_text_starts(rest, "impl ")))
        return group;
    const char *target = fg_text_starts(rest, "impl ") ? fg_text_find(rest, " for ") : NULL;
    if (target)
        rest = fg_text_from(rest, target + strlen(" for "));
    while (drop_any_prefix(&rest, qualifiers))
        continue;
    do
        type = take_identifier(&rest);
    while (fg_text_drop_prefix(&rest, "::"));
    return type.length ? type : group;
}

static struct fg_text without_arguments(struct fg_text group)
{
    if (fg_text_characters(group) <= 3)
        return group;
    return group.data[0] == '<' ? FG_TEXT("<…>") : group.data[0] == '(' ? FG_TEXT("(…)") : group;
}

/* Whether the text begins with a closure's scope or with Rust's hash. */
static bool is_nameless(struct fg_text scope)
{
    if (fg_text_starts(scope, "{") || fg_text_starts(scope, "operator()"))
        return true;
    struct fg_text word = take_identifier(&scope);
    uint64_t number;
    if (scope.length && !separator_length(scope))
        return false;
    if (fg_text_drop_prefix(&word, "func"))
        return fg_text_to_decimal(word, &number);
    return fg_text_drop_prefix(&word, "h") && word.length == 16 && fg_text_to_hex(word, &number);
}

void fg_scopes_split(struct fg_scopes *scopes, struct fg_text name)
{
    *scopes = (struct fg_scopes){0};
    struct fg_buffer *text = &scopes->text;
    fg_vector_push(&scopes->starts, 0);
    while (name.length) {
        bool is_at_start = text->count == fg_vector_last(&scopes->starts);
        size_t separator = is_at_start ? 0 : separator_length(name);
        if (separator) {
            fg_buffer_add(text, take(&name, separator));
            fg_vector_push(&scopes->starts, text->count);
        } else if (is_among(name.data[0], "<([{")) {
            struct fg_text group = take(&name, group_length(name));
            fg_buffer_add(text, is_at_start ? implementing_type(group) : without_arguments(group));
        } else {
            size_t length = operator_length(name);
            fg_buffer_add(text, take(&name, length ? length : 1));
        }
    }
    scopes->own = scopes->starts.count - 1;
    while (scopes->own && is_nameless(fg_scopes_from(scopes, scopes->own)))
        scopes->own--;
}

void fg_scopes_free(struct fg_scopes *scopes)
{
    fg_buffer_free(&scopes->text);
    free(scopes->starts.items);
}

struct fg_text fg_scopes_from(const struct fg_scopes *scopes, size_t first)
{
    struct fg_text text = fg_buffer_text(&scopes->text);
    return fg_text_from(text, text.data + scopes->starts.items[first]);
}
