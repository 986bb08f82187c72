/* inlining.h: telling a change in what the compiler inlined from a change in the work. */
#ifndef FG_DIFF_INLINING_H
#define FG_DIFF_INLINING_H

#include "diff/change.h"

/* Adds a warning if a function is on one side only, and its caller's self weight moved by about as
 * much the other way. */
void fg_note_inlining(struct fg_profile *comparison, const struct fg_change *change);

#endif
