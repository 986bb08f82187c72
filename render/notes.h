/* notes.h: the hints and warnings that arise while writing a profile. */
#ifndef FG_RENDER_NOTES_H
#define FG_RENDER_NOTES_H

#include "profile/profile.h"

struct fg_notes {
    struct fg_note *items;
    size_t count, capacity;
};

void fg_notes_add(struct fg_notes *notes, enum fg_severity severity, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void fg_notes_free(struct fg_notes *notes);

#endif
