/* sections.h: the compressed sections that hold the profile in an SVG of fgraph's own. */
#ifndef FG_SVG_SECTIONS_H
#define FG_SVG_SECTIONS_H

#include "base/cursor.h"
#include "profile/profile.h"

struct fg_sections {
    struct fg_names names;
    FG_VECTOR(struct fg_buffer) bytes; /* by name id */
    size_t size;                       /* total inflated size */
    bool wants_timeline, wants_lines;
    uint64_t step;
    /* Heat maps only: */
    uint64_t start, column_time;
    FG_VECTOR(double) edges;
};

bool fg_sections_add(struct fg_sections *sections, const char *name, const char *base64,
                     struct fg_error *error);

/* For a missing section, returns a cursor with `overrun` set. */
struct fg_cursor fg_sections_open(const struct fg_sections *sections, const char *name);

static inline bool fg_section_refuse(const char *name, struct fg_error *error)
{
    return fg_fail(
        error, "its section '%s' is missing or damaged; draw it again from the recording", name);
}

void fg_sections_free(struct fg_sections *sections);

#endif
