/* row.h: the columns that the table of functions and the lists of callers share. */
#ifndef FG_TUI_ROW_H
#define FG_TUI_ROW_H

#include "tui/pen.h"
#include "tui/scene.h"

/* Takes the next columns, and writes the text at their end. */
void fg_row_add_cell(struct fg_pen *pen, int width, struct fg_style style, struct fg_text text);

/* Two cells: the share and the weight, or in a comparison the change and the weight after. */
void fg_row_add_weight(struct fg_pen *pen, const struct fg_scene *scene, struct fg_style style,
                       uint64_t weight, uint64_t before);
/* The headings of those two. */
void fg_row_add_heading(struct fg_pen *pen, const struct fg_scene *scene, struct fg_style style,
                        const char *heading);

/* Fills the rest of the row with the name, and its module if there is room. */
void fg_row_add_name(struct fg_pen *pen, struct fg_style style, struct fg_text name,
                     struct fg_text module);

#endif
