#include "render/picture/canvas.h"

#include "process/event_name.h"
#include "render/picture/label.h"
#include "render/summary/description.h"

#include <math.h>

enum { MAX_FONT_SIZE = 1000 };

static const char *default_title(const struct fg_subject *subject)
{
    const struct fg_render_options *options = subject->options;
    if (options->chart)
        return "Flame Chart";
    if (options->icicle)
        return "Icicle Graph";
    if (subject->change)
        return "Differential Flame Graph";
    const struct fg_origin *origin = &subject->profile->origin;
    if (origin->event && !strcmp(origin->event, FG_LIVE_ALLOC_EVENT))
        return "Unfreed Memory Flame Graph";
    if (origin->event && !strcmp(origin->event, FG_ALLOC_EVENT))
        return "Allocation Flame Graph";
    if (fg_is_wall_clock(origin))
        return "Wall-Clock Flame Graph";
    return origin->waits ? "Off-CPU Flame Graph" : "Flame Graph";
}

/* The characters that fit in a line. Their width is tuned for symbol names, and prose is narrower.
 */
static size_t line_room(const struct fg_canvas *canvas)
{
    return (size_t)((canvas->width - 2 * FG_MARGIN) / (canvas->character_width * 0.92));
}

/* Long filters can push the other facts off the end of the description. */
static void repeat_cut_facts(struct fg_canvas *canvas, const struct fg_profile *profile)
{
    if (fg_text_characters(fg_buffer_text(&canvas->description)) <= line_room(canvas))
        return;
    struct fg_buffer facts = {0};
    fg_describe_facts(profile, &facts);
    struct fg_text text = fg_buffer_text(&facts);
    if (fg_text_drop_prefix(&text, " · "))
        fg_vector_push(&canvas->footnotes, fg_text_copy(text));
    fg_buffer_free(&facts);
}

static void choose_colors(struct fg_canvas *canvas)
{
    const double readable = 4.5;
    fg_color *background = canvas->background;
    background[0] = background[1] = 0xffffff;
    if (canvas->options->background)
        fg_background_parse(canvas->options->background, background);
    fg_color middle = fg_color_mix(background[0], background[1], 0.5);
    bool is_dark = fg_color_is_dark(middle);
    fg_color muted = is_dark ? 0xb8b4b0 : 0x6d6761;
    canvas->ink = is_dark ? 0xffffff : FG_TEXT_COLOR;
    canvas->muted_ink = fg_color_contrast(muted, middle) >= readable ? muted : canvas->ink;
}

void fg_canvas_init(struct fg_canvas *canvas, struct fg_xml *xml, const struct fg_subject *subject)
{
    const struct fg_render_options *options = subject->options;
    *canvas = (struct fg_canvas){
        .xml = xml,
        .options = options,
        .format = fg_amount_format_of(subject),
        .title = options->title ? options->title : default_title(subject),
        .command = subject->profile->origin.command,
        .clock = fg_axis_clock(subject),
        .width = options->width ? options->width : 1200,
        .font_size = options->font_size > 0 ? fmin(options->font_size, MAX_FONT_SIZE) : 12,
    };
    canvas->character_width =
        fmin(fmax(canvas->font_size * (options->font_width > 0 ? options->font_width : 0.59), 0.1),
             MAX_FONT_SIZE);
    choose_colors(canvas);
    if (!fg_profile_is_empty(subject->profile))
        fg_describe_totals(&canvas->format, &canvas->description);
    repeat_cut_facts(canvas, subject->profile);
    for (const struct fg_note *note = NULL; fg_profile_next_warning(subject->profile, &note);)
        fg_vector_push(&canvas->footnotes, fg_format("Warning: %s", note->text));
}

void fg_canvas_free(struct fg_canvas *canvas)
{
    fg_buffer_free(&canvas->description);
    fg_buffer_free(&canvas->label);
    for (size_t i = 0; i < canvas->footnotes.count; i++)
        free(canvas->footnotes.items[i]);
    free(canvas->footnotes.items);
}

static double line_height(const struct fg_canvas *canvas)
{
    return round(canvas->font_size * 1.5);
}

double fg_canvas_body_top(const struct fg_canvas *canvas)
{
    return 2 * FG_MARGIN + line_height(canvas) * (canvas->options->subtitle ? 3.5 : 2.5);
}

static double legend_top(const struct fg_canvas *canvas)
{
    return fg_canvas_body_top(canvas) + canvas->body_height + canvas->axis_height + FG_MARGIN;
}

double fg_canvas_height(const struct fg_canvas *canvas)
{
    return ceil(legend_top(canvas) + line_height(canvas) * (double)(1 + canvas->footnotes.count) +
                FG_MARGIN);
}

void fg_canvas_open_rectangle(struct fg_canvas *canvas, double x, double y, double width,
                              double height)
{
    fg_xml_open(canvas->xml, "rect");
    fg_xml_pixels(canvas->xml, "x", x);
    fg_xml_pixels(canvas->xml, "y", y);
    fg_xml_pixels(canvas->xml, "width", width);
    fg_xml_pixels(canvas->xml, "height", height);
}

void fg_canvas_text(struct fg_canvas *canvas, double x, double y, const char *anchor,
                    fg_color color, struct fg_text text)
{
    fg_xml_open(canvas->xml, "text");
    fg_xml_pixels(canvas->xml, "x", x);
    fg_xml_pixels(canvas->xml, "y", y + canvas->font_size * 0.35);
    fg_xml_attribute(canvas->xml, "text-anchor", anchor);
    if (color != FG_TEXT_COLOR)
        fg_xml_format(canvas->xml, "fill", "#%06x", color);
    fg_xml_text(canvas->xml, text);
    fg_xml_close(canvas->xml);
}

static void draw_line(struct fg_canvas *canvas, double top, fg_color color, struct fg_text text)
{
    fg_label_cut(&canvas->label, text, line_room(canvas));
    fg_canvas_text(canvas, FG_MARGIN, top + line_height(canvas) / 2, NULL, color,
                   fg_buffer_text(&canvas->label));
}

static void draw_background(struct fg_canvas *canvas)
{
    struct fg_xml *xml = canvas->xml;
    const fg_color *colors = canvas->background;
    if (colors[0] != colors[1]) {
        fg_xml_open(xml, "linearGradient");
        fg_xml_attribute(xml, "id", "background");
        fg_xml_attribute(xml, "x2", "0");
        fg_xml_attribute(xml, "y2", "1");
        for (int i = 0; i < 2; i++) {
            fg_xml_open(xml, "stop");
            fg_xml_format(xml, "offset", "%d", i);
            fg_xml_format(xml, "stop-color", "#%06x", colors[i]);
            fg_xml_close(xml);
        }
        fg_xml_close(xml);
    }
    fg_canvas_open_rectangle(canvas, 0, 0, canvas->width, fg_canvas_height(canvas));
    if (colors[0] != colors[1])
        fg_xml_attribute(xml, "fill", "url(#background)");
    else
        fg_xml_format(xml, "fill", "#%06x", colors[0]);
    fg_xml_close_line(xml);
}

void fg_canvas_open(struct fg_canvas *canvas)
{
    struct fg_xml *xml = canvas->xml;
    const struct fg_render_options *options = canvas->options;
    double line = line_height(canvas);
    fg_xml_open(xml, "g");
    fg_xml_attribute(xml, "id", "picture");
    fg_xml_attribute(xml, "font-family",
                     options->font_family ? options->font_family
                                          : "Verdana, DejaVu Sans, sans-serif");
    fg_xml_pixels(xml, "font-size", canvas->font_size);
    fg_xml_format(xml, "fill", "#%06x", FG_TEXT_COLOR);
    draw_background(canvas);

    fg_xml_open(xml, "g");
    fg_xml_pixels(xml, "font-size", canvas->font_size * 1.4);
    fg_xml_attribute(xml, "font-weight", "bold");
    fg_canvas_text(canvas, FG_MARGIN, FG_MARGIN + line * 0.75, NULL, canvas->ink,
                   fg_text_of(canvas->title));
    fg_xml_close(xml);
    if (options->subtitle)
        fg_canvas_text(canvas, FG_MARGIN, FG_MARGIN + line * 2, NULL, canvas->ink,
                       fg_text_of(options->subtitle));
    if (canvas->command)
        fg_buffer_printf(&canvas->description, "%s%s", canvas->description.count ? " · " : "",
                         canvas->command);
    draw_line(canvas, fg_canvas_body_top(canvas) - FG_MARGIN - line, canvas->muted_ink,
              fg_buffer_text(&canvas->description));
    for (size_t i = 0; i < canvas->footnotes.count; i++)
        draw_line(canvas, legend_top(canvas) + line * (double)(i + 1), canvas->muted_ink,
                  fg_text_of(canvas->footnotes.items[i]));
    fg_xml_raw(xml, FG_TEXT("\n"));
}

void fg_canvas_close(struct fg_canvas *canvas, const struct fg_key *keys, size_t count)
{
    double size = canvas->font_size, x = FG_MARGIN,
           y = legend_top(canvas) + line_height(canvas) / 2;
    for (size_t i = 0; i < count; i++) {
        fg_canvas_open_rectangle(canvas, x, y - size / 2, size, size);
        fg_xml_format(canvas->xml, "fill", "#%06x", keys[i].color);
        fg_xml_close(canvas->xml);
        x += size;
        if (!keys[i].label)
            continue;
        fg_canvas_text(canvas, x + size / 2, y, NULL, canvas->muted_ink, fg_text_of(keys[i].label));
        x += 1.75 * size + canvas->character_width * (double)strlen(keys[i].label);
    }
    fg_xml_close_line(canvas->xml);
}
