/* canvas.h: what every static picture has: a background, headings, a legend and footnotes. */
#ifndef FG_PICTURE_CANVAS_H
#define FG_PICTURE_CANVAS_H

#include "render/picture/color.h"
#include "render/picture/xml.h"
#include "render/summary/amount.h"

enum { FG_MARGIN = 10, FG_TEXT_COLOR = 0x1f1c19, FG_AXIS_COLOR = 0xd8d4d0 };

struct fg_canvas {
    struct fg_xml *xml;
    const struct fg_render_options *options;
    struct fg_amount_format format;
    const char *title;
    struct fg_buffer description;
    const char *command; /* follows the description, as far as there is room */
    FG_VECTOR(char *) footnotes;
    fg_color background[2];  /* at the top and at the bottom */
    fg_color ink, muted_ink; /* for what is written on the background */
    double width, font_size, character_width;
    double body_height;          /* of the graph, between the headings and the legend */
    double axis_height;          /* under the body, in a flame chart */
    struct fg_time_of_day clock; /* as fg_axis_clock gives it */
    struct fg_buffer label;
};

/* Takes the profile's warnings as footnotes. */
void fg_canvas_init(struct fg_canvas *canvas, struct fg_xml *xml, const struct fg_subject *subject);
void fg_canvas_free(struct fg_canvas *canvas);

double fg_canvas_body_top(const struct fg_canvas *canvas);
double fg_canvas_height(const struct fg_canvas *canvas);

/* Opens the picture's element, and draws everything except the body and the legend. */
void fg_canvas_open(struct fg_canvas *canvas);

/* Draws the legend and closes the picture. Keys without labels join into a scale. */
void fg_canvas_close(struct fg_canvas *canvas, const struct fg_key *keys, size_t count);

/* Leaves the element open for more attributes. */
void fg_canvas_open_rectangle(struct fg_canvas *canvas, double x, double y, double width,
                              double height);

/* `y` is the middle of the line. `anchor` is NULL for the start, "middle" or "end". */
void fg_canvas_text(struct fg_canvas *canvas, double x, double y, const char *anchor,
                    fg_color color, struct fg_text text);

#endif
