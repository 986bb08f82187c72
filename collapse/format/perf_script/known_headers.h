/* known_headers.h: most headers in perf script text differ from an earlier one only in their time
 * and period, and need no parsing but of those two. */
#ifndef FG_PERF_SCRIPT_KNOWN_HEADERS_H
#define FG_PERF_SCRIPT_KNOWN_HEADERS_H

#include "collapse/format/perf_script/perf_header.h"

/* A zeroed set is empty. */
struct fg_known_headers {
    struct fg_names starts;             /* what comes before the time */
    FG_VECTOR(struct fg_event) samples; /* by id in `starts` */
    struct fg_names texts;              /* those of the samples */
    fg_name_id last;
};

/* Remembers the header, if it is a plain one. */
void fg_known_headers_add(struct fg_known_headers *headers, struct fg_text line,
                          const struct fg_perf_header *header);

/* Returns the sample of a line that is like one added before, valid until the next call; or NULL.
 */
const struct fg_event *fg_known_headers_find(struct fg_known_headers *headers, struct fg_text line);

void fg_known_headers_free(struct fg_known_headers *headers);

#endif
