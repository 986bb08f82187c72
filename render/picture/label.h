/* label.h: fitting a name into a box. */
#ifndef FG_PICTURE_LABEL_H
#define FG_PICTURE_LABEL_H

#include "base/buffer.h"

/* Sets `label` to at most `room` printable characters. It drops template arguments first, then
 * outer scopes, and cuts the function's own name last. */
void fg_label_fit(struct fg_buffer *label, struct fg_text name, size_t room);

/* The same, keeping the start. */
void fg_label_cut(struct fg_buffer *label, struct fg_text text, size_t room);

#endif
