/* search.h: the frames and stacks of a profile that match a search. */
#ifndef FG_TUI_SEARCH_H
#define FG_TUI_SEARCH_H

#include "profile/profile.h"

/* Returns whether each frame matches, for the caller to free, or NULL for an empty search.
 *
 * If any name contains the text as it is, such as "operator[]", those names match. Otherwise it is
 * a regular expression. Case matters only if it has a capital letter. */
bool *fg_search_frames(const struct fg_frames *frames, struct fg_text text);

/* Returns whether each stack has a matching frame, for the caller to free. */
bool *fg_search_stacks(const struct fg_profile *profile, const bool *frames);

#endif
