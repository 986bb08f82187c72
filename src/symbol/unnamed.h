/* unnamed.h: warnings about frames that could not be symbolized, with advice. */
#ifndef FG_SYMBOL_UNNAMED_H
#define FG_SYMBOL_UNNAMED_H

#include "profile/profile.h"

/* Returns the stack, or that of "[unknown]" if it is empty, so that its weight has a frame. */
fg_stack_id fg_stack_or_unknown(struct fg_profile *profile, fg_stack_id stack);

/* Returns why a module's frames are unnamed, with the remedy, or NULL for the default advice. */
typedef const char *fg_explainer(const void *context, struct fg_text module);

/* Warns of the modules in which many samples end unnamed, and of any with an explanation. `explain`
 * may be NULL. */
void fg_note_unnamed(struct fg_profile *profile, fg_explainer *explain, const void *context);

#endif
