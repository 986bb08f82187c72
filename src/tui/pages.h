/* pages.h: text that covers the screen, and the pages that describe a recording. */
#ifndef FG_TUI_PAGES_H
#define FG_TUI_PAGES_H

#include "tui/viewer.h"

/* Long lines are wrapped. */
void fg_page_draw(struct fg_text_page *page, struct fg_area area);

/* Scrolls, or else closes the page. */
void fg_page_handle(struct fg_text_page *page, struct fg_keystroke stroke);

/* These open a page: what the profile is, with its warnings; and the end of a command's output. */
void fg_page_about(struct fg_text_page *page, const struct fg_scene *scene);
void fg_page_output(struct fg_text_page *page, int file);

#endif
