/* cause.h: the call path that explains a rise. */
#ifndef FG_DIFF_CAUSE_H
#define FG_DIFF_CAUSE_H

#include "base/buffer.h"
#include "diff/change.h"

struct fg_cause {
    fg_stack_id stack; /* the root, if no call path has most of the rise */
    double share;      /* the part of the rise that is under it, as a share of the total before */
};

/* Finds the deepest call path that has over half of a function's rise, or of the whole profile's if
 * `function` is FG_NO_FUNCTION. New and removed code counts as self weight of its nearest caller
 * that both sides have. */
struct fg_cause fg_cause_find(const struct fg_change *change, const struct fg_profile *comparison,
                              uint32_t function, enum fg_extent extent);

/* Marks, in an array for the caller to free, each function whose change in total is nearly all that
 * of one callee, which is reported too. */
bool *fg_cause_mark_callers(const struct fg_change *change, const struct fg_profile *comparison);

/* Appends the last few frames of the path. */
void fg_cause_spell(struct fg_cause cause, const struct fg_profile *comparison,
                    struct fg_buffer *text);

#endif
