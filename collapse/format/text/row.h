/* row.h: a line of a table, as awk, a script or a spreadsheet writes it. */
#ifndef FG_TEXT_ROW_H
#define FG_TEXT_ROW_H

#include "base/text.h"

enum { FG_MAX_FIELDS = 16 };

/* The fields beyond the last are empty. */
struct fg_row {
    struct fg_text fields[FG_MAX_FIELDS];
    size_t count; /* up to the last that is not empty */
};

/* A `separator` of ' ' stands for any run of blanks. Fields lose their padding and quotes. */
struct fg_row fg_row_split(struct fg_text line, char separator);

/* Reads 12.5, 12,5 or 1.25e1. Seconds since 1970 with nine decimals are too long for a double. */
bool fg_field_to_number(struct fg_text field, long double *number);

/* Reads 2024-05-01T12:30:00.25Z, with any zone or none, as seconds since 1970, and 12:30:00.25 as
 * seconds since midnight. */
bool fg_field_to_clock(struct fg_text field, long double *seconds);

/* Whether the field is like "1,234", and not like "0,234" or "1234,567", which have decimals. */
bool fg_field_may_have_thousands(struct fg_text field, char mark);

#endif
