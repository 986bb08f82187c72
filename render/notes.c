#include "render/notes.h"

void fg_notes_add(struct fg_notes *notes, enum fg_severity severity, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct fg_note note = {.severity = severity, .text = fg_format_list(format, arguments)};
    va_end(arguments);
    fg_vector_push(notes, note);
}

void fg_notes_free(struct fg_notes *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        free(notes->items[i].text);
    free(notes->items);
    *notes = (struct fg_notes){0};
}
