/* commands.h: every key, declared once. The help follows from the same table. They are the keys of
 * render/viewer/interface/commands.js, where a terminal can do the same. */
#ifndef FG_TUI_COMMANDS_H
#define FG_TUI_COMMANDS_H

#include "tui/viewer.h"

void fg_handle_key(struct fg_viewer *viewer, struct fg_keystroke stroke);

#endif
