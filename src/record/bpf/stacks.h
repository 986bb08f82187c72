/* stacks.h: making the stack of a report's sample into the stack of what it reports. */
#ifndef FG_BPF_STACKS_H
#define FG_BPF_STACKS_H

#include "perf/record.h"
#include "process/pipeline.h"
#include "record/bpf/protocol.h"

/* Puts back, in the sample's copy of the stack, the return addresses that return probes replaced.
 */
void fg_undo_diversions(const struct fg_perf_record *record, const struct fg_report *report,
                        const struct fg_arch *arch);

/* Appends the return addresses that the kernel's unwinder gave, up to a 0. */
void fg_add_kernel_frames(struct fg_raw_frames *frames, struct fg_pipeline *pipeline,
                          const struct fg_wait_report *wait);

/* Sets `frames` to the stack of the reported wait, call or block. `sampled` has the sample's own.
 */
void fg_shape_stack(struct fg_raw_frames *frames, struct fg_pipeline *pipeline,
                    const struct fg_event *sampled, const struct fg_wait_report *report);

/* If a waker's stack is within an interrupt, cuts off the code that was interrupted, which had no
 * part in it. */
bool fg_cut_at_interrupt(struct fg_raw_frames *frames, struct fg_kernel *kernel);

#endif
