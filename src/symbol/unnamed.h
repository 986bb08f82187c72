/* unnamed.h: warnings about frames that could not be symbolized, with advice. */
#ifndef FG_SYMBOL_UNNAMED_H
#define FG_SYMBOL_UNNAMED_H

#include "profile/profile.h"

/* Returns the stack, or that of "[unknown]" if it is empty, so that its weight has a frame. */
fg_stack_id fg_stack_or_unknown(struct fg_profile *profile, fg_stack_id stack);

/* What is known about a module's unnamed frames. Either may be NULL. */
struct fg_explanation {
    const char *reason; /* a fault, with its remedy, that is worth a warning however few they are */
    const char *advice; /* in place of the default */
};

typedef struct fg_explanation fg_explainer(const void *context, struct fg_text module);

/* Warns of the modules in which many samples end unnamed, and of any with a reason. `explain`
 * may be NULL. */
void fg_note_unnamed(struct fg_profile *profile, fg_explainer *explain, const void *context);

#endif
