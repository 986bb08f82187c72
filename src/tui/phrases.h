/* phrases.h: the words for what a scene shows, which the screen and saved files share. */
#ifndef FG_TUI_PHRASES_H
#define FG_TUI_PHRASES_H

#include "tui/scene.h"

/* Both ends of a selection as --time takes them, with `separator` between. */
void fg_phrase_period(const struct fg_scene *scene, struct fg_selection selection,
                      const char *separator, struct fg_buffer *text);

/* The selection, the baseline and the filters, each after " · ". */
void fg_phrase_choices(const struct fg_scene *scene, struct fg_buffer *text);

/* "12.34% 1.20 s", or in a comparison "+3.10% 1.00 s to 1.20 s". `before` is not yet scaled. */
void fg_phrase_weight(const struct fg_scene *scene, uint64_t weight, uint64_t before,
                      struct fg_buffer *text);

#endif
