/* lines.h: the sections of an SVG that hold its table of lines. */
#ifndef FG_SVG_LINES_H
#define FG_SVG_LINES_H

#include "profile/profile.h"

/* Texts go to `names`, the file's own table. */
struct fg_line_encoder {
    const struct fg_line_table *table;
    struct fg_names *names;
};

void fg_encode_lines(struct fg_buffer *section, struct fg_line_encoder encoder);
void fg_encode_source(struct fg_buffer *section, struct fg_line_encoder encoder);
void fg_encode_instructions(struct fg_buffer *section, struct fg_line_encoder encoder);

#endif
