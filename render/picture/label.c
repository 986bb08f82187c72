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

bool fg_label_fit(struct fg_buffer *label, struct fg_text name, size_t room)
{
    struct fg_buffer shorter = {0};
    /* "JS:*" starts every name of a script, and would be all that a narrow label shows. */
    if (fg_text_characters(name) > room && fg_v8_drop_tag(&name))
        name = fg_text_trim(name);
    if (fg_text_characters(name) > room && fg_text_find(name, "::")) {
        add_without_templates(&shorter, name);
        name = fg_buffer_text(&shorter);
        for (const char *scope;
             fg_text_characters(name) > room && (scope = fg_text_find(name, "::"));)
            name = fg_text_from(name, scope + 2);
    }
    bool is_whole = fg_label_cut(label, name, room);
    fg_buffer_free(&shorter);
    return is_whole;
}

size_t fg_label_room(struct fg_text name, double width, double character_width)
{
    size_t room = width > 4 ? (size_t)((width - 4) / character_width) : 0;
    return room >= 3 || name.length <= room ? room : 0;
}
