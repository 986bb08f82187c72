/* stopping.h: deciding when a comparison has had enough runs. docs/compare.md has the rule. */
#ifndef FG_DIFF_STOPPING_H
#define FG_DIFF_STOPPING_H

#include "diff/change.h"

/* Looks get rarer, so that they are few however many pairs there are. */
bool fg_stopping_is_due(size_t pairs);
bool fg_stopping_has_looked(size_t pairs);

/* The alpha to analyze with for a look. It is so small that all looks together add next to nothing
 * to the chance of a false alarm. */
double fg_stopping_alpha(double alpha);

/* Whether a look at timed runs has found a change, or shows that there is none above `resolution`,
 * which is a share of the total. `alpha` is that of the final report. */
bool fg_stopping_is_sure(const struct fg_change *look, const struct fg_profile *comparison,
                         double alpha, double resolution);

#endif
