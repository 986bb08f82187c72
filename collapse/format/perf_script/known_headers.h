/* known_headers.h: a cache of parsed headers. Most headers in perf script text differ from an
 * earlier one only in time and period, so only those two fields need parsing. */
#ifndef FG_PERF_SCRIPT_KNOWN_HEADERS_H
#define FG_PERF_SCRIPT_KNOWN_HEADERS_H

#include "collapse/format/perf_script/perf_header.h"

/* A zeroed set is empty. */
struct fg_known_headers {
    struct fg_names starts;             /* what comes before the time */
    FG_VECTOR(struct fg_event) samples; /* by id in `starts` */
    struct fg_names texts;              /* owns the samples' strings */
    fg_name_id last;
};

/* Caches the header if it ends in "TIME: [PERIOD] EVENT:", with no payload or frame. */
void fg_known_headers_add(struct fg_known_headers *headers, struct fg_text line,
                          const struct fg_perf_header *header);

/* Returns the sample of a line that matches a cached header, valid until the next call; or NULL. */
const struct fg_event *fg_known_headers_find(struct fg_known_headers *headers, struct fg_text line);

void fg_known_headers_free(struct fg_known_headers *headers);

#endif
