/* diagnostics.h: telling the user what a recording lacks, and what to do about it. */
#ifndef FG_AGGREGATE_DIAGNOSTICS_H
#define FG_AGGREGATE_DIAGNOSTICS_H

#include "collapse/aggregate/aggregator.h"
#include "process/recording.h"

/* A zeroed one is empty. */
struct fg_stack_stats {
    uint64_t stacks;
    uint64_t with_defect[FG_DEFECT_COUNT]; /* by the number of the defect's bit */
};

static inline void fg_stack_stats_add(struct fg_stack_stats *stats,
                                      const struct fg_raw_stack *stack)
{
    stats->stacks++;
    for (unsigned left = stack->defects; left; left &= left - 1)
        stats->with_defect[__builtin_ctz(left)]++;
}

/* `is_own` says that fgraph made the recording, and so chooses between its advice and perf's. */
void fg_note_stack_defects(struct fg_profile *profile, const struct fg_stack_stats *stats,
                           bool is_own, bool measures_waits);

/* The profile must have its unit. */
void fg_note_losses(struct fg_profile *profile, const struct fg_recording *recording,
                    const struct fg_aggregator *aggregator);

/* The sum of a column over the stacks that have a frame with FG_FRAME_CUT. */
uint64_t fg_truncated_total(const struct fg_profile *profile, enum fg_column_id column);

#endif
