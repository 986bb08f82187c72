/* abbreviation.h: shorter forms of a function's name. render/viewer/layout/labels.js has the same
 * rules, and both must give the results in tests/data/label-vectors.txt. */
#ifndef FG_PICTURE_ABBREVIATION_H
#define FG_PICTURE_ABBREVIATION_H

#include "base/buffer.h"

/* Sets `shorter` to the fullest form of at most `room` characters, or else to the function's own
 * name. The file goes first, then the arguments, then the outer scopes, and the type last. */
void fg_abbreviate(struct fg_buffer *shorter, struct fg_text name, size_t room);

#endif
