/* ascii.h: text for any terminal or ticket: ASCII, in lines of 80 characters or fewer. */
#ifndef FG_TABLE_ASCII_H
#define FG_TABLE_ASCII_H

#include "base/buffer.h"

#include <stdio.h>

enum { FG_LINE_WIDTH = 80 };

/* Rewrites the text in printable ASCII. "µs" becomes "us" and a separating " ·" a comma. Any other
 * character becomes a question mark. */
void fg_ascii_convert(struct fg_buffer *text);

/* Converts the text, writes it with lines broken at spaces, and leaves it empty. */
void fg_ascii_write(struct fg_buffer *text, FILE *stream);

#endif
