/* writer.h: the sink that saves every event in a .data file. docs/data-format.md says what it
 * holds.
 *
 * A sample's count, span and traits are saved only if its evsel is a software event with
 * PERF_SAMPLE_RAW. */
#ifndef FG_PERF_WRITER_H
#define FG_PERF_WRITER_H

#include "perf/evlist.h"
#include "process/sink.h"

#include <stdio.h>

struct fg_perf_writer;

/* `sampled` has an evsel for each name that samples will have, with the attr that it is recorded
 * with. `tracing_data` holds the formats of any tracepoints among them. */
struct fg_perf_writer *fg_perf_writer_open(FILE *output, const struct fg_evlist *sampled,
                                           struct fg_text tracing_data, bool is_compressed,
                                           struct fg_error *error);

struct fg_sink *fg_perf_writer_sink(struct fg_perf_writer *writer);

bool fg_perf_writer_has_failed(const struct fg_perf_writer *writer);

/* About how many bytes have been written. */
uint64_t fg_perf_writer_size(const struct fg_perf_writer *writer);

/* Makes the file readable, with names, up to here, even if it is never finished. */
void fg_perf_writer_checkpoint(struct fg_perf_writer *writer);

/* Completes the file with the symbols of all its frames and the recording's description. */
bool fg_perf_writer_finish(struct fg_perf_writer *writer, struct fg_error *error);

/* Completes it without the symbols, for when no more memory can be allocated. Returns whether it
 * has samples and could be written. */
bool fg_perf_writer_salvage(struct fg_perf_writer *writer);

void fg_perf_writer_free(struct fg_perf_writer *writer);

#endif
