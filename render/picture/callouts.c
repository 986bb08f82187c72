#include "render/picture/callouts.h"

#include "render/picture/label.h"

#include <math.h>

enum {
    MAX_NAME_LENGTH = 36,
    MAX_HEADROOM_ROWS = 1000,
    PADDING = 5,
    ANCHOR_INSET = 3, /* from the box's outer edge, so that the dot hides none of its text */
};

static double label_height(const struct fg_canvas *canvas)
{
    return ceil(canvas->font_size) + 3;
}

/* The result is valid until the canvas's label is next used. */
static struct fg_text text_of(struct fg_canvas *canvas, const struct fg_callout_target *target)
{
    double half_width = canvas->width / 2 / canvas->character_width;
    fg_label_fit(&canvas->label, target->function->name, (size_t)fmin(half_width, MAX_NAME_LENGTH));
    fg_buffer_printf(&canvas->label, " %+.2f%%", 100 * target->share);
    return fg_buffer_text(&canvas->label);
}

static int direction_of(const struct fg_shades *shades, enum fg_extent extent, fg_stack_id stack)
{
    return FG_COMPARE(shades->real[extent][stack], FG_RAMP_MIDDLE);
}

/* Merged from the leaf, a change colours a whole column, and only its first box counts. */
static bool shows_change(const struct fg_subject *subject, const struct fg_shades *shades,
                         const struct fg_box *box)
{
    int direction = direction_of(shades, FG_SELF, box->stack);
    fg_stack_id parent = fg_stacks_get(&subject->profile->stacks, box->stack).parent;
    if (subject->options->reverse && box->depth > 1)
        return direction && direction != direction_of(shades, FG_SELF, parent);
    return direction || (fg_box_is_one_sided(box) && direction_of(shades, FG_TOTAL, box->stack));
}

/* The space has room beyond the stacks for all the labels, one above another. */
static void build_space(struct fg_callout_space *space, const struct fg_canvas *canvas,
                        const struct fg_subject *subject, const struct fg_layout *layout,
                        const struct fg_shades *shades, double row_height)
{
    double width = canvas->width - 2 * FG_MARGIN;
    double rows_per_label = ceil(label_height(canvas) / row_height);
    size_t headroom = (size_t)fmin((FG_MAX_CALLOUTS + 2) * rows_per_label, MAX_HEADROOM_ROWS);
    fg_callout_space_init(space, width, row_height, layout->rows + headroom);
    for (size_t i = 0; i < layout->boxes.count; i++) {
        const struct fg_box *box = &layout->boxes.items[i];
        fg_callout_space_add_box(space, box->depth, box->left * width,
                                 (box->left + box->width) * width,
                                 shows_change(subject, shades, box));
    }
}

/* A box beyond the `rows` that are drawn is pointed at where its stack leaves them. */
static struct fg_point anchor_of(const struct fg_callout_space *space, const struct fg_box *box,
                                 uint32_t rows)
{
    double inset = fmin(ANCHOR_INSET, space->row_height / 2);
    return (struct fg_point){
        .x = (box->left + box->width / 2) * space->width,
        .y = box->depth < rows ? (box->depth + 1) * space->row_height - inset
                               : rows * space->row_height + inset,
    };
}

static double label_width(struct fg_canvas *canvas, const struct fg_callout_target *target)
{
    /* The character width is tuned for names. Digits, "+" and "%" take two characters more. */
    double characters = (double)fg_text_characters(text_of(canvas, target)) + 2;
    return ceil(characters * canvas->character_width) + 2 * PADDING;
}

void fg_callouts_plan(struct fg_callouts *callouts, struct fg_canvas *canvas,
                      const struct fg_subject *subject, const struct fg_layout *layout,
                      const struct fg_shades *shades, double row_height)
{
    const struct fg_callout_targets *targets = &callouts->targets;
    struct fg_callout_space space;
    build_space(&space, canvas, subject, layout, shades, row_height);
    for (size_t i = 0; i < targets->count; i++) {
        const struct fg_callout_target *target = &targets->items[i];
        callouts->items[i] = (struct fg_callout){
            .anchor = anchor_of(&space, &target->box, layout->rows),
            .label = {.width = label_width(canvas, target), .height = label_height(canvas)},
        };
    }
    fg_callout_space_place(&space, callouts->items, targets->count);
    fg_callout_space_free(&space);
    for (size_t i = 0; i < targets->count; i++) {
        const struct fg_callout *callout = &callouts->items[i];
        double reach = fmax(callout->label.y + callout->label.height, callout->anchor.y);
        if (callout->is_placed)
            canvas->body_height = fmax(canvas->body_height, ceil(reach));
    }
}

static double picture_y(const struct fg_canvas *canvas, double from_root)
{
    double from_top = canvas->options->icicle ? from_root : canvas->body_height - from_root;
    return fg_canvas_body_top(canvas) + from_top - 0.5; /* boxes have a gap of 1 beneath them */
}

static void draw_leader(const struct fg_canvas *canvas, const struct fg_callout *callout)
{
    struct fg_xml *xml = canvas->xml;
    double x = FG_MARGIN + callout->anchor.x, y = picture_y(canvas, callout->anchor.y);
    fg_xml_open(xml, "line");
    fg_xml_pixels(xml, "x1", x);
    fg_xml_pixels(xml, "y1", y);
    fg_xml_pixels(xml, "x2", FG_MARGIN + callout->end.x);
    fg_xml_pixels(xml, "y2", picture_y(canvas, callout->end.y));
    fg_xml_format(xml, "stroke", "#%06x", canvas->ink);
    fg_xml_attribute(xml, "stroke-width", "0.75");
    fg_xml_close(xml);
    fg_xml_open(xml, "circle");
    fg_xml_pixels(xml, "cx", x);
    fg_xml_pixels(xml, "cy", y);
    fg_xml_attribute(xml, "r", "2");
    fg_xml_attribute(xml, "stroke", "#ffffff"); /* which shows it on the darkest boxes */
    fg_xml_attribute(xml, "stroke-width", "0.5");
    fg_xml_close_line(xml);
}

static void draw_label(struct fg_canvas *canvas, const struct fg_callout_target *target,
                       struct fg_rectangle label)
{
    struct fg_xml *xml = canvas->xml;
    double x = FG_MARGIN + label.x, middle = picture_y(canvas, label.y + label.height / 2);
    unsigned shade = target->share > 0 ? FG_RAMP_SIZE - 1 : 0;
    fg_xml_open(xml, "g");
    fg_canvas_open_rectangle(canvas, x, middle - label.height / 2, label.width, label.height);
    fg_xml_attribute(xml, "rx", "3");
    fg_xml_attribute(xml, "fill", "#ffffff");
    fg_xml_format(xml, "stroke", "#%06x", fg_change_color(shade, canvas->options->negate));
    fg_xml_close(xml);
    fg_canvas_text(canvas, x + label.width / 2, middle, "middle", FG_TEXT_COLOR,
                   text_of(canvas, target));
    fg_xml_close_line(xml);
}

/* Labels come last, so that no leader strikes one through. */
void fg_callouts_draw(const struct fg_callouts *callouts, struct fg_canvas *canvas)
{
    const struct fg_callout_targets *targets = &callouts->targets;
    if (!targets->count)
        return;
    fg_xml_open(canvas->xml, "g");
    fg_xml_attribute(canvas->xml, "id", "callouts");
    fg_xml_attribute(canvas->xml, "pointer-events", "none");
    for (size_t i = 0; i < targets->count; i++) {
        if (callouts->items[i].is_placed)
            draw_leader(canvas, &callouts->items[i]);
    }
    for (size_t i = 0; i < targets->count; i++) {
        if (callouts->items[i].is_placed)
            draw_label(canvas, &targets->items[i], callouts->items[i].label);
    }
    fg_xml_close_line(canvas->xml);
}
