/* internals.h: telling the frames that only run a language's code from those worth seeing. */
#ifndef FG_RUNTIME_INTERNALS_H
#define FG_RUNTIME_INTERNALS_H

#include "profile/profile.h"

/* Gives FG_FRAME_INTERNAL to the runtimes' own frames, wherever a function of a language is among
 * their callers or callees. Elsewhere, as in a compiler's thread, they are all there is to see. */
void fg_mark_internal_frames(struct fg_profile *profile);

#endif
