/* contrast.h: the part of a comparison that passes the filters, tested and shaded. */
#ifndef FG_TUI_CONTRAST_H
#define FG_TUI_CONTRAST_H

#include "render/picture/shades.h"
#include "tui/state.h"

struct fg_contrast {
    struct fg_profile profile; /* in preorder, with equal stacks merged */
    struct fg_change change;
    uint64_t whole_before, whole_after; /* before any filter */

    struct fg_profile reversed; /* only if the state asks for it */
    struct fg_shades shades;    /* of that, or else of `profile` */
};

/* `whole` is the analysis of the model. Only its scale and its noise are read. */
void fg_contrast_build(struct fg_contrast *contrast, const struct fg_model *comparison,
                       const struct fg_change *whole, const struct fg_view_state *state);
void fg_contrast_free(struct fg_contrast *contrast);

/* A weight after, as a percentage of the scaled baseline's total. */
double fg_contrast_percent(const struct fg_contrast *contrast, uint64_t after);
/* How far such a percentage rose. */
double fg_contrast_rise(const struct fg_contrast *contrast, uint64_t before, uint64_t after);

#endif
