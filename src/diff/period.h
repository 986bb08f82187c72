/* period.h: recovering sample counts from weights, which is all that folded text has. */
#ifndef FG_DIFF_PERIOD_H
#define FG_DIFF_PERIOD_H

#include "profile/profile.h"

/* Returns the weight of one sample, or 0 if it cannot be inferred. */
uint64_t fg_period_recover(const struct fg_column *weights);

#endif
