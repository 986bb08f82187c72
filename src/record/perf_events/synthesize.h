/* synthesize.h: events for what was there before the recording began, which the kernel does not
 * report. */
#ifndef FG_PERF_EVENTS_SYNTHESIZE_H
#define FG_PERF_EVENTS_SYNTHESIZE_H

#include "process/pipeline.h"

/* Emits the mappings of the kernel and its modules. */
void fg_synthesize_kernel(struct fg_pipeline *pipeline);

/* Emits the names of a process's threads, and its executable mappings. */
void fg_synthesize_process(struct fg_pipeline *pipeline, int32_t pid);

#endif
