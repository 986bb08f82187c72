/* header.h: the start of a perf.data, and the sections that it points to. */
#ifndef FG_PERF_HEADER_FILE_H
#define FG_PERF_HEADER_FILE_H

#include "collapse/perf/consumer.h"
#include "collapse/perf/stream.h"

#define FG_PERF_MAGIC 0x32454c4946524550 /* "PERFILE2", where bytes count up */

enum { FG_PIPE_HEADER_SIZE = 16, FG_FILE_HEADER_SIZE = 104 };

/* Gives the consumer the events and the features, and sets the stream at the first record.
 * `is_unfinished` says that the recorder never came to write the file's end. */
bool fg_perf_header_read(struct fg_consumer *consumer, struct fg_perf_stream *stream,
                         bool *is_unfinished, struct fg_error *error);

/* Takes an attr, followed by its ids. */
bool fg_perf_header_take_event(struct fg_consumer *consumer, struct fg_cursor cursor,
                               struct fg_error *error);

#endif
