/* file_writer.h: writes a perf.data: its header, attrs, compressed records and features. */
#ifndef FG_PERF_FILE_WRITER_H
#define FG_PERF_FILE_WRITER_H

#include "perf/features.h"

#include <stdio.h>

struct fg_file_writer;

/* Each evsel has one id, and none may change from now on. Write errors are left in the error state
 * of `output`. */
struct fg_file_writer *fg_file_writer_open(FILE *output, const struct fg_evlist *evlist,
                                           bool is_compressed, struct fg_error *error);

/* Records must come in time order. */
void fg_file_writer_add(struct fg_file_writer *file, const struct fg_perf_record *record);

/* Adds a feature to the records, for those who read the file before it is finished. */
void fg_file_writer_journal(struct fg_file_writer *file, uint32_t feature, struct fg_text bytes);

/* Hands all records to the kernel, so that they outlive fgraph. */
void fg_file_writer_flush(struct fg_file_writer *file);

/* How many bytes have been written, but for the records of the current round. */
uint64_t fg_file_writer_size(const struct fg_file_writer *file);

/* Whether a write has failed, so that there is no use in going on. */
bool fg_file_writer_has_failed(const struct fg_file_writer *file);

/* Returns the contents of a feature, for the caller to fill in. An empty one is not written. */
struct fg_buffer *fg_file_writer_feature(struct fg_file_writer *file, enum fg_feature feature);

/* Writes the features and the final header. It allocates no memory of fgraph's own. */
bool fg_file_writer_finish(struct fg_file_writer *file, struct fg_error *error);

void fg_file_writer_free(struct fg_file_writer *file);

#endif
