/* perf_header.h: the line that begins a sample in perf script text:
 *
 *     COMM PID/TID [CPU] MISC DATE CLOCK TIME: PERIOD EVENT: PAYLOAD ADDRESS SYMBOL (MODULE)
 *
 * Any field may be missing, and COMM may look like any of the others. */
#ifndef FG_PERF_SCRIPT_PERF_HEADER_H
#define FG_PERF_SCRIPT_PERF_HEADER_H

#include "process/event.h"

enum { FG_COMM_LENGTH = 15, FG_ADDRESS_DIGITS = 16 };

struct fg_perf_header {
    struct fg_event sample;
    struct fg_text payload; /* a tracepoint's fields, or all of a record that is no sample */
    struct fg_text frame;   /* where a sample has no call graph */
    bool is_record;         /* it is a PERF_RECORD_ line, and not a sample */
};

/* Any line parses as a header, if only as a thread name, so callers judge it by the fields found.
 * With `no_ids`, a number after COMM is part of COMM. */
void fg_perf_header_parse(struct fg_text line, bool no_ids, struct fg_perf_header *header);

#endif
