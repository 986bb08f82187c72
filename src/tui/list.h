/* list.h: a cursor in a list of rows that scrolls. */
#ifndef FG_TUI_LIST_H
#define FG_TUI_LIST_H

#include "tui/pen.h"
#include "tui/terminal.h"

struct fg_list {
    size_t cursor, first, count;
    struct fg_area area;
};

/* Keeps the cursor within `count` rows, and scrolls to it. */
void fg_list_place(struct fg_list *list, struct fg_area area, size_t count);

/* The index after the last row that is in view. */
static inline size_t fg_list_end(const struct fg_list *list)
{
    return FG_MIN(list->first + (size_t)list->area.height, list->count);
}

static inline struct fg_pen fg_list_pen(const struct fg_list *list, size_t index)
{
    return fg_pen_at(list->area, (int)(index - list->first));
}

/* Moves the cursor by the vertical keys, the wheel, or a click on a row. Returns false for any
 * other key. */
bool fg_list_handle(struct fg_list *list, struct fg_keystroke stroke);

#endif
