/* color_map.h: flamegraph.pl's palette.map, whose lines "name->rgb(r,g,b)" keep colours the same
 * from graph to graph. */
#ifndef FG_PICTURE_COLOR_MAP_H
#define FG_PICTURE_COLOR_MAP_H

#include "base/error.h"
#include "profile/frames.h"
#include "render/picture/color.h"

#include <stdio.h>

struct fg_color_map;

/* A missing file is an empty map. */
struct fg_color_map *fg_color_map_load(const char *path, struct fg_error *error);
void fg_color_map_write(const struct fg_color_map *map, FILE *stream);
void fg_color_map_free(struct fg_color_map *map);

/* Returns the frame's colour. If the map has none, it stores `color` first. */
fg_color fg_color_map_keep(struct fg_color_map *map, const struct fg_frames *frames, fg_frame_id id,
                           fg_color color);

#endif
