/* lookahead.h: unwinding samples on several threads, ahead of their turn.
 *
 * The threads change nothing. They use the mappings and the CFI rows that are known when they
 * start, and a stack is used only if it needed no other row and its process has mapped nothing
 * since. The caller unwinds the rest as usual, which adds the rows that were missing. */
#ifndef FG_PERF_LOOKAHEAD_H
#define FG_PERF_LOOKAHEAD_H

#include "perf/record.h"
#include "process/pipeline.h"

struct fg_lookahead_result;

/* A zeroed one has no results. */
struct fg_lookahead {
    FG_VECTOR(struct fg_lookahead_result) results; /* by record */
    FG_VECTOR(struct fg_raw_frames) frames;        /* by task */
    struct fg_map remapped;                        /* the pids whose mappings have changed */
    bool is_kernel_remapped;
};

/* Replaces the results. It does nothing if there is too little to share among `jobs` threads. */
void fg_lookahead_run(struct fg_lookahead *lookahead, const struct fg_pipeline *pipeline,
                      const struct fg_evlist *evlist, const struct fg_text *records, size_t count,
                      unsigned jobs);

/* Must see the prepared event of each of those records, in order. */
void fg_lookahead_see(struct fg_lookahead *lookahead, const struct fg_event *event);

/* Sets the stack of the sample that the record at `index` became, if it has one. */
bool fg_lookahead_get(const struct fg_lookahead *lookahead, size_t index, struct fg_event *sample);

void fg_lookahead_free(struct fg_lookahead *lookahead);

#endif
