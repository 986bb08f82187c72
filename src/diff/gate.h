/* gate.h: the check of --fail-above. docs/diff.md has the rules. */
#ifndef FG_DIFF_GATE_H
#define FG_DIFF_GATE_H

#include "diff/change.h"

/* In the order of --gate's choices. */
enum fg_gate_rule { FG_GATE_TOTAL, FG_GATE_SELF };

/* The rise that best shows a regression. */
struct fg_regression {
    double share;      /* of the total before; 0 if nothing rose by more than the limit */
    uint32_t function; /* of the change, or FG_NO_FUNCTION for the whole profile */
    enum fg_extent extent;
    const char *clock; /* NULL, or the name of the commands' time that rose */
};

/* The limit is a percentage of the total before. Only significant rises count, unless no test was
 * possible. */
struct fg_regression fg_gate_check(const struct fg_change *change,
                                   const struct fg_profile *comparison, enum fg_gate_rule rule,
                                   double percent);

#endif
