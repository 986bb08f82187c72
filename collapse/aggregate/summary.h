/* summary.h: completing a profile from an aggregator's events so far. */
#ifndef FG_AGGREGATE_SUMMARY_H
#define FG_AGGREGATE_SUMMARY_H

#include "collapse/aggregate/aggregator.h"

/* Adds the open waits and the live blocks, and gives the profile its unit, origin and notes. Fails
 * if the input lacks what was asked for. The aggregator does not change.
 *
 * `profile` has the aggregator's sums. It is the aggregator's own, with NULL for `stacks`; or a
 * copy, and `stacks` maps the aggregator's stack ids to the copy's. */
bool fg_aggregator_summarize(const struct fg_aggregator *aggregator, struct fg_profile *profile,
                             const fg_stack_id *stacks, struct fg_error *error);

#endif
