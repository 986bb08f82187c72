/* detect.h: the table of readers, and telling an input's format from its start. */
#ifndef FG_FORMAT_DETECT_H
#define FG_FORMAT_DETECT_H

#include "collapse/format/reader.h"

/* Each reader in turn, then NULL. */
const struct fg_reader *fg_reader_at(size_t index);

/* Returns the reader that the options name, or else the one that claims the input, and sets the
 * input's head. It consumes nothing. */
const struct fg_reader *fg_detect_format(struct fg_input *input, struct fg_error *error);

#endif
