/* callchain.h: between a sample's record and its raw frames.
 *
 * A stack is recorded as the kernel's walk of frame pointers, as the CPU's last branches (LBR), or
 * as registers and a copy of the stack to unwind. */
#ifndef FG_PERF_CALLCHAIN_H
#define FG_PERF_CALLCHAIN_H

#include "perf/record.h"
#include "process/pipeline.h"

/* Sets the stack of a prepared event from its record. The frames replace those in `storage`. */
void fg_callchain_resolve(struct fg_pipeline *pipeline, const struct fg_perf_record *record,
                          struct fg_event *event, struct fg_raw_frames *storage);

/* Whether the kernel left the user part of the chain to a later record with this cookie. */
bool fg_callchain_is_deferred(const struct fg_perf_record *record, uint64_t *cookie);

/* Appends that part to a resolved stack. */
void fg_callchain_complete(struct fg_pipeline *pipeline, struct fg_cursor addresses,
                           struct fg_event *event, struct fg_raw_frames *storage);

/* Sets the record's chain, ip and CPU mode, given its `raw`. The chain is appended to `storage`.
 * A stack that does not fit in a record is truncated. */
void fg_callchain_encode(const struct fg_raw_stack *stack, struct fg_perf_record *record,
                         struct fg_buffer *storage);

#endif
