/* stream.h: iterates over the records of a perf.data, decompressing them if needed. */
#ifndef FG_PERF_STREAM_H
#define FG_PERF_STREAM_H

#include "base/buffer.h"
#include "base/stream.h"
#include "perf/record.h"

#include <zstd.h>

/* To initialise, set the fields up to `end` and zero the rest. */
struct fg_perf_stream {
    struct fg_stream *input;
    bool swapped;
    bool is_sequential;     /* it is read in order, and not by offset */
    uint64_t position, end; /* offsets of the next record, and of the data's end or UINT64_MAX */

    struct fg_text block; /* the bytes from `position` on that have been read */
    size_t block_size;
    ZSTD_DStream *decompressor;
    ZSTD_inBuffer compressed;
    bool may_hold_more;
    struct fg_buffer inflated;
    size_t inflated_used;

    const char *defect; /* why it ended early: "cut short" or "damaged" */
    bool failed;        /* it could not be read, and the error says why */
};

/* Returns false at the end. The record's bytes are valid until the next call. */
bool fg_perf_stream_next(struct fg_perf_stream *stream, struct fg_perf_record *record,
                         struct fg_error *error);

/* These two consume the payload that follows some records and is not counted in their size. */
bool fg_perf_stream_take(struct fg_perf_stream *stream, size_t size, struct fg_text *bytes,
                         struct fg_error *error);
void fg_perf_stream_skip(struct fg_perf_stream *stream, uint64_t size, struct fg_error *error);

void fg_perf_stream_free(struct fg_perf_stream *stream);

#endif
