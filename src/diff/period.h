/* period.h: converting weights to sample counts. */
#ifndef FG_DIFF_PERIOD_H
#define FG_DIFF_PERIOD_H

#include "profile/profile.h"

/* For input without counts, such as folded text. Returns the weight of one sample, or 0 if it
 * cannot be inferred. */
uint64_t fg_period_recover(const struct fg_column *weights);
uint64_t fg_period_recover_of_run(const struct fg_run *run);

/* Returns the median of the entries' mean periods, by weight. Weights divided by it are effective
 * sample counts, to which tiny periods add next to nothing. */
uint64_t fg_period_typical(const struct fg_run *run);

#endif
