/* heading.h: the unit of time in a column's heading. */
#ifndef FG_TEXT_HEADING_H
#define FG_TEXT_HEADING_H

#include "base/text.h"

struct fg_unit_name {
    char text[sizeof "milliseconds"];
};

/* The unit that ends a heading such as "TIMEus", "Latency Ms" or "latency (ms)", in small letters.
 * It is empty if there is none. */
struct fg_unit_name fg_heading_unit(struct fg_text heading);

#endif
