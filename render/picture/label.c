#include "render/picture/label.h"

#include "profile/v8.h"

bool fg_label_cut(struct fg_buffer *label, struct fg_text text, size_t room)
{
    label->count = 0;
    fg_buffer_add_printable(label, text);
    size_t length = fg_text_characters(fg_buffer_text(label));
    if (length <= room)
        return true;
    while (label->count && length + 2 > room)
        length -= fg_starts_character(label->items[--label->count]);
    if (label->count)
        fg_buffer_add(label, FG_TEXT(".."));
    return false;
}

static void add_without_templates(struct fg_buffer *shorter, struct fg_text name)
{
    size_t depth = 0;
    for (size_t i = 0; i < name.length; i++) {
        depth -= depth && name.data[i] == '>' && name.data[i - 1] != '-';
        if (!depth)
            fg_vector_push(shorter, name.data[i]);
        struct fg_text before = {name.data, i};
        depth += name.data[i] == '<' && !fg_text_ends(before, "operator") &&
                 !fg_text_ends(before, "operator<");
    }
}

/* Drops the file from "handle (app.py)". "<anonymous>:12 (app.js)" has no name to keep, and becomes
 * "app.js:12" in `storage`. */
static struct fg_text without_file(struct fg_text name, struct fg_buffer *storage)
{
    const char *open = fg_text_last(name, '(');
    if (!open)
        return name;
    struct fg_text function = fg_text_before(name, open), file = fg_text_from(name, open + 1);
    if (!fg_text_drop_suffix(&file, ")") || fg_text_first(file, ')') ||
        !fg_text_drop_suffix(&function, " ") || !function.length)
        return name;
    if (!fg_text_drop_prefix(&function, "<anonymous>"))
        return function;
    fg_buffer_add(storage, file);
    fg_buffer_add(storage, function);
    return fg_buffer_text(storage);
}

/* Whether the text after a dot is a name, and not the suffix of a clone, a closure or a library. */
static bool starts_name(struct fg_text text)
{
    static const char *const suffixes[] = {"cold",     "constprop", "isra", "llvm",
                                           "lto_priv", "part",      "so",   "func"};
    struct fg_text word = fg_text_take_until(&text, '.');
    while (word.length && fg_is_digit(word.data[word.length - 1]))
        word.length--;
    for (size_t i = 0; i < FG_COUNT(suffixes); i++) {
        if (fg_text_is(word, suffixes[i]))
            return false;
    }
    return word.length && !fg_is_digit(word.data[0]);
}

/* Drops packages and classes from "com.acme.OrderService.place" until it fits. */
static struct fg_text without_packages(struct fg_text name, size_t room)
{
    /* In these the dots are those of a file's name. */
    if (fg_text_first(name, ' ') || fg_text_first(name, '[') || fg_text_first(name, ':') ||
        fg_text_find(name, "+0x"))
        return name;
    size_t length = fg_text_characters(name);
    for (const char *at = name.data; length > room && at < fg_text_end(name); at++) {
        if ((*at == '.' || *at == '/') && starts_name(fg_text_from(name, at + 1))) {
            length -= fg_text_characters(fg_text_before(name, at + 1));
            name = fg_text_from(name, at + 1);
        }
    }
    return name;
}

bool fg_label_fit(struct fg_buffer *label, struct fg_text name, size_t room)
{
    struct fg_buffer place = {0}, shorter = {0};
    /* "JS:*" starts every name of a script, and would be all that a narrow label shows. */
    if (fg_text_characters(name) > room && fg_v8_drop_tag(&name))
        name = fg_text_trim(name);
    if (fg_text_characters(name) > room)
        name = without_file(name, &place);
    if (fg_text_characters(name) > room && fg_text_find(name, "::")) {
        add_without_templates(&shorter, name);
        name = fg_buffer_text(&shorter);
        for (const char *scope;
             fg_text_characters(name) > room && (scope = fg_text_find(name, "::"));)
            name = fg_text_from(name, scope + 2);
    }
    bool is_whole = fg_label_cut(label, without_packages(name, room), room);
    fg_buffer_free(&place);
    fg_buffer_free(&shorter);
    return is_whole;
}

size_t fg_label_room(struct fg_text name, double width, double character_width)
{
    size_t room = width > 4 ? (size_t)((width - 4) / character_width) : 0;
    return room >= 3 || name.length <= room ? room : 0;
}
