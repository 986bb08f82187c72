/* palette.h: each frame's colour. Its kind picks a family of colours, and its name one of those. */
#ifndef FG_PICTURE_PALETTE_H
#define FG_PICTURE_PALETTE_H

#include "render/picture/color.h"
#include "render/writer.h"

enum { FG_MAX_KEYS = 12 };

struct fg_coloring {
    fg_color *of_frame; /* owned */
    struct fg_key keys[FG_MAX_KEYS];
    size_t key_count;
};

/* The name of each palette in turn, then NULL. */
const char *fg_palette_name(size_t index);

/* Colours the listed frames. */
void fg_coloring_build(struct fg_coloring *coloring, const struct fg_subject *subject,
                       const fg_frame_id *frames, size_t count);

#endif
