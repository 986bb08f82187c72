/* header.h: the start of a perf.data, and the sections that it points to. */
#ifndef FG_PERF_HEADER_H
#define FG_PERF_HEADER_H

#include "perf/features.h"
#include "perf/stream.h"

#define FG_PERF_MAGIC 0x32454c4946524550 /* "PERFILE2", in little-endian order */

enum { FG_PIPE_HEADER_SIZE = 16, FG_FILE_HEADER_SIZE = 104 };

/* Reads the attrs and the features, and sets the stream at the first record. `is_unfinished` says
 * that the recorder never wrote the end of the file. */
bool fg_perf_header_read(struct fg_perf_file *file, struct fg_perf_stream *stream,
                         bool *is_unfinished, struct fg_error *error);

/* Reads an attr followed by its ids, as in pipe mode. */
bool fg_perf_header_take_attr(struct fg_perf_file *file, struct fg_cursor cursor,
                              struct fg_error *error);

#endif
