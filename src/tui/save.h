/* save.h: writing what the screen shows, or all that it holds, to a new file in the current
 * directory. */
#ifndef FG_TUI_SAVE_H
#define FG_TUI_SAVE_H

#include "tui/scene.h"

/* Both return the file's name, for the caller to free, or NULL. */

/* The stacks through the zoomed frame, with the selection and the filters applied. */
char *fg_save_view(const struct fg_scene *scene, const struct fg_path *zoom,
                   const struct fg_writer *writer, struct fg_error *error);

/* The whole profile as an SVG, with its times. */
char *fg_save_whole(const struct fg_scene *scene, struct fg_error *error);

#endif
