/* label.h: fitting a name into a box. */
#ifndef FG_PICTURE_LABEL_H
#define FG_PICTURE_LABEL_H

#include "base/buffer.h"

/* Sets `label` to at most `room` printable characters. It abbreviates the name, and cuts the
 * function's own name last. Returns whether that name is whole. */
bool fg_label_fit(struct fg_buffer *label, struct fg_text name, size_t room);

/* The same, keeping the start. */
bool fg_label_cut(struct fg_buffer *label, struct fg_text text, size_t room);

/* The same for a folded run: "5 frames: first … last", or "5 frames", or nothing. */
void fg_label_run(struct fg_buffer *label, unsigned frames, struct fg_text first,
                  struct fg_text last, size_t room);

/* How many characters of a name a box of `width` pixels shows. */
size_t fg_label_room(struct fg_text name, double width, double character_width);

#endif
