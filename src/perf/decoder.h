/* decoder.h: from a perf.data's records, in time order, to the events of a pipeline. */
#ifndef FG_PERF_DECODER_H
#define FG_PERF_DECODER_H

#include "perf/features.h"

struct fg_deferred_sample;

/* A zeroed decoder needs only its first field. */
struct fg_perf_decoder {
    struct fg_perf_file *file;
    struct fg_raw_frames frames;
    struct fg_map counters; /* the last value of each counter that samples carry */
    FG_VECTOR(struct fg_deferred_sample) deferred;
    uint64_t damaged; /* records that were skipped */
};

/* The first record begins the pipeline, since a pipe's attrs are known only by then. */
void fg_perf_decoder_take(struct fg_perf_decoder *decoder, struct fg_text bytes);

/* Emits the samples that are still held back. */
void fg_perf_decoder_flush(struct fg_perf_decoder *decoder);

void fg_perf_decoder_free(struct fg_perf_decoder *decoder);

#endif
