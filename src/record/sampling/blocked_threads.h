/* blocked_threads.h: the threads that were already blocked when the recording began.
 *
 * They may never switch while it lasts. Their stacks are read from /proc, which does not disturb
 * them. */
#ifndef FG_SAMPLING_BLOCKED_THREADS_H
#define FG_SAMPLING_BLOCKED_THREADS_H

#include "record/perf_events/sampler.h"

/* Begins a wait at the start of the recording for each of them, with a sample of `evsel` for its
 * stack. The sampler must have just started. */
void fg_synthesize_blocked_threads(struct fg_sampler *sampler, const struct fg_evsel *evsel);

#endif
