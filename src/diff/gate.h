/* gate.h: the check of --fail-above. */
#ifndef FG_DIFF_GATE_H
#define FG_DIFF_GATE_H

#include "diff/change.h"

struct fg_gate {
    bool tripped;
    struct fg_text function; /* that regressed most in self weight; empty if none did */
    double percent;          /* its regression, as a percentage of the total before */
};

/* Trips if a function's self weight rose by more than `max_percent` of the total before. Only
 * significant rises count, unless no test was possible. `function` borrows from the comparison. */
struct fg_gate fg_gate_check(const struct fg_change *change, const struct fg_profile *comparison,
                             double max_percent);

#endif
