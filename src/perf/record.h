/* record.h: the layout of the kernel's records. No other file knows how a sample is laid out. */
#ifndef FG_PERF_RECORD_H
#define FG_PERF_RECORD_H

#include "base/buffer.h"
#include "perf/evlist.h"

enum { FG_RECORD_HEADER_SIZE = 8, FG_RECORD_SIZE_LIMIT = UINT16_MAX };

/* Its texts and cursors point into the record's bytes. */
struct fg_perf_record {
    struct fg_text bytes;
    uint32_t type;
    uint16_t misc;

    struct fg_evsel *evsel;
    uint64_t fields; /* PERF_SAMPLE_ bits: which of the following it has */
    uint64_t id, time;
    int32_t pid, tid, cpu;
    struct fg_cursor body; /* of a record that is not a sample */

    uint64_t ip, address, period;
    struct fg_cursor counts, chain, raw, branches, registers, stack;
    uint64_t register_abi;
};

/* Reads the header: sets the type, misc and body. Returns the size that the header states, which
 * may be more than there are bytes. */
static inline size_t fg_perf_record_open(struct fg_perf_record *record, struct fg_text bytes,
                                         bool swapped)
{
    struct perf_event_header header;
    record->bytes = bytes;
    record->body = fg_cursor_over(bytes, swapped);
    fg_cursor_copy(&record->body, &header, sizeof header);
    record->type = swapped ? __builtin_bswap32(header.type) : header.type;
    record->misc = swapped ? __builtin_bswap16(header.misc) : header.misc;
    return swapped ? __builtin_bswap16(header.size) : header.size;
}

/* Opens the first of some whole records, and moves past it. */
bool fg_perf_record_take(struct fg_text *records, bool swapped, struct fg_perf_record *record);

/* Reads the evsel, the time and the other fields that every record has. Fails if the record is
 * damaged or belongs to no known evsel. */
bool fg_perf_record_identify(struct fg_perf_record *record, const struct fg_evlist *evlist);

/* The same, and then the rest of a sample. */
bool fg_perf_record_decode(struct fg_perf_record *record, const struct fg_evlist *evlist);

/* Appends a record as its evsel lays it out. A sample may have no counts, branches, registers or
 * stack. */
void fg_perf_record_encode(const struct fg_perf_record *record, struct fg_buffer *bytes);

/* Appends a decoded record without the unused part of its stack copy. The kernel leaves room for
 * the whole copy, but most stacks fill little of it. The copy must be the sample's last field. */
void fg_perf_record_copy_trimmed(const struct fg_perf_record *record, struct fg_buffer *bytes);

/* Finds a user register by perf's number for it. */
bool fg_perf_record_register(const struct fg_perf_record *record, unsigned number, uint64_t *value);

/* Takes the next counter from a sample's `counts`, whose format must have PERF_FORMAT_ID. */
bool fg_perf_record_next_count(const struct fg_perf_record *record, struct fg_cursor *counts,
                               uint64_t *id, uint64_t *value);

#endif
