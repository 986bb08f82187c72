/* lines.h: reading the sections of an SVG that hold its table of lines. */
#ifndef FG_FORMAT_SVG_LINES_H
#define FG_FORMAT_SVG_LINES_H

#include "base/cursor.h"
#include "collapse/format/budget.h"
#include "profile/profile.h"

struct fg_line_decoder {
    struct fg_profile *profile;
    struct fg_budget *budget;
    const fg_name_id *names; /* those of the file, as ids in the profile's frames */
    size_t name_count;
};

/* Each fails if the section is damaged, or exceeds the budget. */
bool fg_decode_lines(struct fg_cursor section, struct fg_line_decoder decoder);
bool fg_decode_source(struct fg_cursor section, struct fg_line_decoder decoder);
bool fg_decode_instructions(struct fg_cursor section, struct fg_line_decoder decoder);

#endif
