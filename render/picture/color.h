/* color.h: colours as 0xRRGGBB, and the scales of comparisons and heat maps. */
#ifndef FG_PICTURE_COLOR_H
#define FG_PICTURE_COLOR_H

#include "base/text.h"

typedef uint32_t fg_color;

/* An entry of a legend. */
struct fg_key {
    fg_color color;
    const char *label;
};

/* `share` runs from 0, for `from`, to 1. */
fg_color fg_color_mix(fg_color from, fg_color to, double share);

/* Whether text on it should be white. */
bool fg_color_is_dark(fg_color color);

/* The ratio of the WCAG, from 1 to 21. */
double fg_color_contrast(fg_color a, fg_color b);

/* Reads "#rrggbb" or "rgb(r,g,b)". */
bool fg_color_parse(const char *text, fg_color *color);

struct fg_color_name {
    char text[20];
};

/* "rgb(r,g,b)", as flamegraph.pl writes it. */
struct fg_color_name fg_color_name(fg_color color);

/* The top and bottom of a --bgcolors choice. */
bool fg_background_parse(const char *text, fg_color colors[2]);

enum { FG_RAMP_SIZE = 11, FG_RAMP_MIDDLE = FG_RAMP_SIZE / 2 };

/* From blue for less, through grey, to red for more, unless negated. Each side grows darker, so it
 * is readable in greyscale. */
fg_color fg_change_color(unsigned shade, bool negate);

/* From pale for few to dark for many. */
fg_color fg_heat_color(unsigned shade);

/* Of [runnable], and of the cells of a heat map that hold nothing else. */
enum { FG_RUN_QUEUE_COLOR = 0xf27ca8 };

#endif
