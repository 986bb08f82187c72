/* callouts.h: labels for the largest changes whose boxes are too narrow to show a name. */
#ifndef FG_PICTURE_CALLOUTS_H
#define FG_PICTURE_CALLOUTS_H

#include "render/picture/callout_space.h"
#include "render/picture/callout_targets.h"

struct fg_callouts {
    struct fg_callout_targets targets;
    struct fg_callout items[FG_MAX_CALLOUTS]; /* one for each target */
};

/* Places a label for each of `callouts->targets`, and makes the canvas's body tall enough for them.
 */
void fg_callouts_plan(struct fg_callouts *callouts, struct fg_canvas *canvas,
                      const struct fg_subject *subject, const struct fg_layout *layout,
                      const struct fg_shades *shades, double row_height);

/* Draws one group, which has no <title> that a script could take for a box's. */
void fg_callouts_draw(const struct fg_callouts *callouts, struct fg_canvas *canvas);

#endif
