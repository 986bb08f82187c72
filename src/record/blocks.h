/* blocks.h: the events of --alloc, as all its sources make them. */
#ifndef FG_RECORD_BLOCKS_H
#define FG_RECORD_BLOCKS_H

#include "record/perf_events/sampler.h"

/* Announces them. `attr` is that of the event which copies the stacks, but with the `sample_type`
 * that the source's samples need beside an address. */
void fg_blocks_announce(struct fg_sampler *sampler, struct perf_event_attr attr);

/* These make a block, or its release, of an event that has its thread and time. */
void fg_event_set_block(struct fg_event *event, bool tracks_frees, uint64_t address, uint64_t size,
                        uint64_t count);
void fg_event_set_free(struct fg_event *event, uint64_t address, uint64_t length);

/* As the operation of a source that embeds a sampler. */
void fg_blocks_explain_no_samples(const struct fg_source *source, struct fg_error *error);

#endif
