/* state.h: what the user has chosen to see. It holds no ids, so it outlives any one profile. */
#ifndef FG_TUI_STATE_H
#define FG_TUI_STATE_H

#include "diff/evidence.h"
#include "tui/excerpt.h"

enum fg_widths { FG_WIDTHS_BOTH, FG_WIDTHS_BEFORE, FG_WIDTHS_AFTER, FG_WIDTHS_COUNT };

struct fg_view_state {
    struct fg_shape shape;
    struct fg_selection selection;
    struct fg_buffer search;
    bool is_icicle, is_reversed, is_by_weight;
    bool shows_map, shows_clock;
    enum fg_extent extent; /* by which the table ranks, and a comparison is coloured */

    /* In a comparison: */
    enum fg_widths widths;
    bool shows_noise;
};

#endif
