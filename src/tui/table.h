/* table.h: the table of functions on the screen. */
#ifndef FG_TUI_TABLE_H
#define FG_TUI_TABLE_H

#include "tui/list.h"
#include "tui/scene.h"

/* A zeroed table is ready. All but fg_table_draw act on the table as it was last drawn. */
struct fg_table {
    struct fg_list list;
    FG_VECTOR(const struct fg_ranked *) rows; /* those that the search finds, or that changed */
    /* The function that the user moved to, which the cursor follows when the order changes; or 0.
     */
    fg_frame_key chosen;
    int end_of_self; /* the column at which the total begins */
};

void fg_table_free(struct fg_table *table);

void fg_table_draw(struct fg_table *table, struct fg_scene *scene, struct fg_area area,
                   bool has_focus);

/* Handles the arrows, of which those to the sides choose the order, and the mouse. */
bool fg_table_handle(struct fg_table *table, struct fg_scene *scene, struct fg_keystroke stroke);

/* Returns NULL if the table is empty. */
static inline const struct fg_ranked *fg_table_current(const struct fg_table *table)
{
    return table->rows.count ? table->rows.items[table->list.cursor] : NULL;
}

#endif
