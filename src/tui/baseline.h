/* baseline.h: a selection that is kept, so that later selections can be compared with it.
 * render/viewer/model/selection-pair.js has the same rules. */
#ifndef FG_TUI_BASELINE_H
#define FG_TUI_BASELINE_H

#include "diff/change.h"
#include "tui/excerpt.h"

/* It has its own copy of the stacks, because a live view forgets the past. */
struct fg_baseline {
    struct fg_profile profile;
    struct fg_selection selection;
    bool is_kept;
};

void fg_baseline_keep(struct fg_baseline *baseline, const struct fg_model *model,
                      struct fg_selection selection);
void fg_baseline_forget(struct fg_baseline *baseline);

/* Fills in a comparison of the baseline with a selection, and its analysis. The baseline is scaled
 * to the selection's duration, or to its number of timed calls. */
void fg_baseline_compare(const struct fg_baseline *baseline, const struct fg_model *model,
                         struct fg_selection selection, enum fg_view view,
                         struct fg_profile *comparison, struct fg_change *change);

#endif
