/* record.h: the fields of one of the kernel's records. */
#ifndef FG_PERF_RECORD_H
#define FG_PERF_RECORD_H

#include "collapse/perf/events.h"

enum { FG_RECORD_HEADER_SIZE = 8, FG_RECORD_SIZE_LIMIT = UINT16_MAX };

/* Its texts and cursors point into the record's bytes. */
struct fg_perf_record {
    struct fg_text bytes;
    uint32_t type;
    uint16_t misc;
    const struct fg_perf_event *event;
    uint64_t fields; /* PERF_SAMPLE_ bits: which of the following it has */
    uint64_t id, time;
    int32_t pid, tid, cpu;
    struct fg_cursor body; /* of a record that is no sample */

    uint64_t ip, address, period;
    struct fg_cursor counts, chain, branches, registers, stack;
    uint64_t register_abi;
    struct fg_text raw;
};

/* Sets the type, misc and body. Returns the record's size, which the bytes need not have. */
size_t fg_perf_record_open(struct fg_perf_record *record, struct fg_text bytes, bool swapped);

/* Opens the first of some whole records, and moves past it. */
bool fg_perf_record_take(struct fg_text *records, bool swapped, struct fg_perf_record *record);

/* Reads the event, the time and the rest of what every record has. Fails if the record is damaged
 * or of no known event. */
bool fg_perf_record_identify(struct fg_perf_record *record, const struct fg_perf_events *events);

/* Reads the rest of an identified sample. */
bool fg_perf_record_parse_sample(struct fg_perf_record *record);

/* Finds a user register by perf's number for it. */
bool fg_perf_record_register(const struct fg_perf_record *record, unsigned number, uint64_t *value);

#endif
