/* others.h: the interpreters that fgraph recognises, but does not read. */
#ifndef FG_RUNTIME_OTHERS_H
#define FG_RUNTIME_OTHERS_H

#include "profile/profile.h"

/* For each one that has a notable share of the profile, says what would name its functions. */
void fg_note_other_runtimes(struct fg_profile *profile);

#endif
