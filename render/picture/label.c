#include "render/picture/label.h"

#include "render/picture/abbreviation.h"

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

bool fg_label_fit(struct fg_buffer *label, struct fg_text name, size_t room)
{
    struct fg_buffer shorter = {0};
    fg_abbreviate(&shorter, name, room);
    bool is_whole = fg_label_cut(label, fg_buffer_text(&shorter), room);
    fg_buffer_free(&shorter);
    return is_whole;
}

void fg_label_run(struct fg_buffer *label, unsigned frames, struct fg_text first,
                  struct fg_text last, size_t room)
{
    enum { MIN_NAME_LENGTH = 6 };
    label->count = 0;
    fg_buffer_printf(label, "%u frames", frames);
    size_t taken = label->count + fg_text_characters(FG_TEXT(":  … "));
    if (label->count > room)
        label->count = 0;
    if (room < taken + FG_MIN(first.length, MIN_NAME_LENGTH) + FG_MIN(last.length, MIN_NAME_LENGTH))
        return;
    /* The first name has half of the room, and whatever the last does not need. */
    size_t shared = room - taken;
    struct fg_buffer name = {0};
    fg_label_fit(&name, first, shared - FG_MIN(fg_text_characters(last), shared / 2));
    fg_buffer_printf(label, ": %s … ", fg_buffer_string(&name));
    fg_label_fit(&name, last, room - fg_text_characters(fg_buffer_text(label)));
    fg_buffer_add(label, fg_buffer_text(&name));
    fg_buffer_free(&name);
}

size_t fg_label_room(struct fg_text name, double width, double character_width)
{
    size_t room = width > 4 ? (size_t)((width - 4) / character_width) : 0;
    return room >= 3 || name.length <= room ? room : 0;
}
