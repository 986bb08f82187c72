/* reader.h: the source that reads a perf.data: a file, what perf writes to a pipe, or a directory.
 */
#ifndef FG_PERF_READER_H
#define FG_PERF_READER_H

#include "base/stream.h"
#include "process/pipeline.h"
#include "process/source.h"

/* `directory` is set if the stream is the `data` file in perf's output directory. With more than
 * one job, the pipeline runs on a second thread until the source is stopped. The source must
 * outlive the pipeline's snapshots. */
struct fg_source *fg_perf_reader_new(struct fg_pipeline *pipeline, struct fg_stream *stream,
                                     const char *directory, unsigned jobs);

#endif
