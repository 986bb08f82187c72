/* tui.h: showing a profile, or a running recording, on the terminal until the user quits. */
#ifndef FG_TUI_H
#define FG_TUI_H

#include "render/options.h"
#include "tui/feed.h"

/* Takes the profile, and leaves it zeroed. `change` is the analysis of a comparison, or else NULL.
 */
bool fg_tui_view(struct fg_profile *profile, const struct fg_change *change,
                 const struct fg_render_options *options, struct fg_error *error);

bool fg_tui_live(struct fg_feed *feed, const struct fg_render_options *options,
                 struct fg_error *error);

#endif
