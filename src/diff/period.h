/* period.h: converting weights to sample counts. */
#ifndef FG_DIFF_PERIOD_H
#define FG_DIFF_PERIOD_H

#include "profile/profile.h"

/* For input without counts, such as folded text. Returns the weight of one sample, or 0 if it cannot be inferred. */
uint64_t fg_period_recover(const struct fg_column *weights);

/* Returns the period of the sample that a unit of weight typically belongs to. Weights divided by
 * it are effective sample counts (Kish), to which tiny periods add next to nothing. */
double fg_period_effective(const struct fg_column *weights, const struct fg_column *samples);

#endif
