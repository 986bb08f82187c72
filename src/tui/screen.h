/* screen.h: laying out the whole screen, with the header above the panes and the details below. */
#ifndef FG_TUI_SCREEN_H
#define FG_TUI_SCREEN_H

#include "tui/viewer.h"

/* Updates the scene first. Keys act on what was drawn, so this must come between any two. */
void fg_screen_draw(struct fg_viewer *viewer);

#endif
