/* actions.h: what the keys do. commands.c says which key does which, and when. */
#ifndef FG_TUI_ACTIONS_H
#define FG_TUI_ACTIONS_H

#include "tui/viewer.h"

/* `how` tells apart the keys that share an action. */
typedef void fg_action(struct fg_viewer *viewer, int how);

fg_action fg_act_zoom_out;   /* so many levels, or with 0 fully */
fg_action fg_act_go_back;    /* undoes one choice: the most recent kind that there is */
fg_action fg_act_step_match; /* 1 or -1 */
fg_action fg_act_toggle_table;
fg_action fg_act_show_neighbors;
fg_action fg_act_add_rule; /* an fg_rule_kind */
fg_action fg_act_copy;     /* whether the whole stack */
fg_action fg_act_save;     /* an fg_saving */
fg_action fg_act_keep_baseline;
fg_action fg_act_pause;
fg_action fg_act_shift_selection;  /* 1 for later, or -1 */
fg_action fg_act_resize_selection; /* 1 for twice as long, or -1 for half */

enum fg_saving { FG_SAVE_FOLDED, FG_SAVE_SVG, FG_SAVE_WHOLE };

#endif
