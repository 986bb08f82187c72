#include "render/picture/flame.h"

#include "diff/timing.h"
#include "render/picture/chart_axis.h"
#include "render/picture/folds.h"
#include "render/picture/label.h"
#include "render/picture/links.h"
#include "render/summary/amount.h"
#include "render/summary/description.h"
#include "render/summary/ranking.h"

struct painter {
    struct fg_canvas *canvas;
    const struct fg_subject *subject;
    struct fg_buffer text;
};

static double frame_height(const struct fg_render_options *options)
{
    return options->frame_height ? options->frame_height : 16;
}

/* A frame that changed may be too narrow for a label, or be one of many. */
static void note_largest_changes(struct fg_canvas *canvas, const struct fg_subject *subject,
                                 bool rises)
{
    enum { MAX_LISTED = 3, MAX_NAME_LENGTH = 36 };
    struct fg_ranking ranking;
    fg_ranking_build(&ranking, subject, FG_SELF);
    struct fg_buffer list = {0};
    size_t count = 0;
    for (size_t i = 0; i < ranking.count; i++) {
        const struct fg_ranked *row = &ranking.items[rises ? i : ranking.count - 1 - i];
        if (!row->is_reported[FG_SELF] || (row->shares[FG_SELF] > 0) != rises ||
            count++ >= MAX_LISTED)
            continue;
        fg_label_fit(&canvas->label, row->function->name, MAX_NAME_LENGTH);
        fg_buffer_printf(&list, "%s%s %+.2f%%", list.count ? ", " : "",
                         fg_buffer_string(&canvas->label), 100 * row->shares[FG_SELF]);
    }
    if (count > MAX_LISTED)
        fg_buffer_printf(&list, " and %zu more", count - MAX_LISTED);
    if (count)
        fg_vector_push(&canvas->footnotes,
                       fg_format("%s, as a share of %s: %s.", rises ? "More" : "Less",
                                 subject->change->lacks_stacks ? "what the filter kept" : "all",
                                 fg_buffer_string(&list)));
    fg_buffer_free(&list);
    fg_ranking_free(&ranking);
}

/* The whole can change where no frame does, and the times where the whole does not. */
static void note_overall_change(struct fg_canvas *canvas, const struct fg_subject *subject)
{
    struct fg_buffer text = {0};
    for (enum fg_time_kind clock = 0; clock < FG_TIME_KINDS && fg_timing_is_known(subject->profile);
         clock++) {
        fg_describe_timing(subject->change, subject->profile, clock, &text);
        fg_vector_push(&canvas->footnotes,
                       fg_format("%s: %s.", fg_timing_title(clock), fg_buffer_string(&text)));
        text.count = 0;
    }
    fg_describe_whole(subject->change, subject->profile, &text);
    if (text.count)
        fg_vector_push(&canvas->footnotes, fg_format("The total %s.", fg_buffer_string(&text)));
    fg_buffer_free(&text);
}

void fg_flame_note_change(struct fg_canvas *canvas, const struct fg_subject *subject)
{
    note_overall_change(canvas, subject);
    note_largest_changes(canvas, subject, true);
    note_largest_changes(canvas, subject, false);
    struct fg_buffer scale = {0}, test = {0};
    fg_describe_scale(subject->change, &scale);
    fg_describe_test(subject->change, &test);
    fg_vector_push(&canvas->footnotes, fg_format("Scale: %s.", fg_buffer_string(&scale)));
    fg_vector_push(&canvas->footnotes, fg_format("Noise: %s.", fg_buffer_string(&test)));
    fg_buffer_free(&scale);
    fg_buffer_free(&test);
}

void fg_flame_plan(struct fg_flame *flame, struct fg_canvas *canvas,
                   const struct fg_subject *subject, const struct fg_profile *unreversed,
                   const struct fg_tree *tree, const struct fg_shades *shades)
{
    struct fg_layout *layout = &flame->layout;
    *flame = (struct fg_flame){.shades = subject->change ? shades : NULL};
    uint32_t *folds = fg_folds_find(subject, unreversed, flame->shades);
    fg_layout_build(layout, subject, tree, folds, canvas->width - 2 * FG_MARGIN);
    canvas->body_height = layout->rows * frame_height(subject->options);
    fg_chart_axis_plan(canvas);
    if (subject->change) {
        fg_callout_targets_find(&flame->callouts.targets, canvas, subject, tree, folds, shades,
                                layout->rows);
        fg_callouts_plan(&flame->callouts, canvas, subject, layout, shades,
                         frame_height(subject->options));
    }
    free(folds);
    if (layout->rows_left_out)
        fg_vector_push(&canvas->footnotes,
                       fg_format("Thin stacks go on for %u more rows, which %s.",
                                 layout->rows_left_out,
                                 !fg_render_has_viewer(subject->options) ? "--minwidth 0.1 draws"
                                                                         : "a browser shows"));
}

/* Marks code that is on one side only, unless it may just be too rare to be sampled on both. */
static const char *mark_of(const struct fg_box *box, const struct fg_shades *shades)
{
    if (shades->real[FG_TOTAL][box->stack] == FG_RAMP_MIDDLE || !fg_box_is_one_sided(box))
        return NULL;
    return box->sums[FG_WEIGHTS] ? "new" : "removed";
}

/* The name of the frame that is `steps` nearer to the root than the stack's last. It is cut at a
 * length that no one reads, since every box may repeat it. */
static struct fg_text name_of(const struct fg_profile *profile, fg_stack_id stack, uint32_t steps)
{
    enum { MAX_LENGTH = 16 * 1024 };
    while (steps--)
        stack = fg_stacks_get(&profile->stacks, stack).parent;
    if (stack == FG_ROOT_STACK)
        return FG_TEXT("all");
    struct fg_text name =
        fg_frames_name(&profile->frames, fg_stacks_get(&profile->stacks, stack).frame);
    return (struct fg_text){name.data, FG_MIN(name.length, MAX_LENGTH)};
}

/* The tooltip, in the format of flamegraph.pl that scripts parse: "name (12 samples, 3.45%)". */
static void describe_box(struct painter *painter, const struct fg_box *box)
{
    struct fg_buffer *text = &painter->text;
    const struct fg_change *change = painter->subject->change;
    const struct fg_profile *profile = painter->subject->profile;
    if (box->frames > 1)
        fg_buffer_printf(text, "%u frames: %.*s … ", box->frames,
                         FG_PRINTED(name_of(profile, box->stack, box->frames - 1)));
    fg_buffer_add(text, name_of(profile, box->stack, 0));
    fg_buffer_printf(text, " (");
    fg_format_amount_and_samples(&painter->canvas->format, text, box->sums[FG_WEIGHTS],
                                 box->sums[FG_SAMPLES]);
    if (!change) {
        fg_buffer_printf(text, ", %.2f%%)", 100 * box->width);
        return;
    }
    const struct fg_column *columns = profile->columns;
    double after = (double)box->sums[FG_WEIGHTS], before = (double)box->sums[FG_BASELINE_WEIGHTS];
    fg_buffer_printf(text, ", %.2f%%; before ",
                     100 * after / (double)FG_MAX(columns[FG_WEIGHTS].total, 1));
    fg_format_amount(&painter->canvas->format, text, box->sums[FG_BASELINE_WEIGHTS]);
    fg_buffer_printf(text, "; %+.2f%%)",
                     100 * (after / change->scale - before) /
                         (double)FG_MAX(columns[FG_BASELINE_WEIGHTS].total, 1));
}

static void label_box(struct painter *painter, const struct fg_box *box, double width,
                      const char *mark)
{
    const struct fg_profile *profile = painter->subject->profile;
    struct fg_text name = name_of(profile, box->stack, 0);
    size_t room = fg_label_room(name, width, painter->canvas->character_width);
    if (box->frames > 1)
        fg_label_run(&painter->text, box->frames, name_of(profile, box->stack, box->frames - 1),
                     name, room);
    else
        fg_label_fit(&painter->text, name, room);
    if (mark && name.length + strlen(mark) + 3 <= room)
        fg_buffer_printf(&painter->text, " (%s)", mark);
}

static void open_box(struct fg_xml *xml, const struct fg_link *link)
{
    fg_xml_open(xml, link && link->href ? "a" : "g");
    if (!link)
        return;
    fg_xml_attribute(xml, "id", link->id);
    fg_xml_attribute(xml, "class", link->class);
    if (link->href) {
        fg_xml_attribute(xml, "href", link->href);
        fg_xml_attribute(xml, "target", link->target);
    }
}

static void draw_box(struct painter *painter, const struct fg_box *box, fg_color fill,
                     const char *mark)
{
    struct fg_canvas *canvas = painter->canvas;
    const struct fg_profile *profile = painter->subject->profile;
    const struct fg_render_options *options = painter->subject->options;
    fg_frame_id frame = fg_stacks_get(&profile->stacks, box->stack).frame;
    const struct fg_link *link = fg_links_find(options->links, &profile->frames, frame);
    double height = frame_height(options), span = canvas->width - 2 * FG_MARGIN;
    double x = FG_MARGIN + box->left * span, width = box->width * span;
    double from_root = box->depth * height;
    double y = fg_canvas_body_top(canvas) +
               (options->icicle ? from_root : canvas->body_height - from_root - height);

    open_box(canvas->xml, link);
    painter->text.count = 0;
    if (link && link->title)
        fg_buffer_add(&painter->text, fg_text_of(link->title));
    else
        describe_box(painter, box);
    if (mark)
        fg_buffer_printf(&painter->text, " %s", mark);
    fg_xml_element(canvas->xml, "title", fg_buffer_text(&painter->text));
    fg_canvas_open_rectangle(canvas, x, y, width > 3 ? width - 0.5 : width,
                             height > 2 ? height - 1 : height);
    fg_xml_attribute(canvas->xml, "fill", fg_color_name(fill).text);
    if (mark && width > 3) {
        fg_xml_format(canvas->xml, "stroke", "#%06x", FG_TEXT_COLOR);
        fg_xml_attribute(canvas->xml, "stroke-dasharray", box->sums[FG_WEIGHTS] ? NULL : "3 2");
    }
    fg_xml_close(canvas->xml);

    label_box(painter, box, width, mark);
    if (painter->text.count)
        fg_canvas_text(canvas, x + 3, y + (height - 1) / 2, NULL,
                       fg_color_is_dark(fill) ? 0xffffff : FG_TEXT_COLOR,
                       fg_buffer_text(&painter->text));
    fg_xml_close_line(canvas->xml);
}

/* A folded run is a paler shade of its last frame. */
static fg_color color_of(const struct fg_box *box, fg_frame_id frame,
                         const struct fg_coloring *coloring)
{
    return fg_color_mix(coloring->of_frame[frame], coloring->of_frame[FG_ROOT_FRAME],
                        box->frames > 1 ? 0.6 : 0);
}

static void close_comparison(struct fg_canvas *canvas, const struct fg_subject *subject)
{
    struct fg_key keys[FG_RAMP_SIZE];
    for (unsigned shade = 0; shade < FG_RAMP_SIZE; shade++)
        keys[shade] = (struct fg_key){fg_change_color(shade, subject->options->negate), NULL};
    keys[FG_RAMP_MIDDLE - 1].label = "less self weight";
    keys[FG_RAMP_MIDDLE].label = subject->change->test ? "no significant change" : "no change";
    keys[FG_RAMP_SIZE - 1].label = "more. Outlined: new. Dashed: removed.";
    fg_canvas_close(canvas, keys, FG_RAMP_SIZE);
}

void fg_flame_draw(const struct fg_flame *flame, struct fg_canvas *canvas,
                   const struct fg_subject *subject, const struct fg_coloring *coloring)
{
    const struct fg_layout *layout = &flame->layout;
    const struct fg_shades *shades = flame->shades;
    struct painter painter = {.canvas = canvas, .subject = subject};
    fg_canvas_open(canvas);
    for (size_t i = 0; i < layout->boxes.count; i++) {
        const struct fg_box *box = &layout->boxes.items[i];
        fg_frame_id frame = fg_stacks_get(&subject->profile->stacks, box->stack).frame;
        if (shades)
            draw_box(&painter, box,
                     fg_change_color(shades->real[FG_SELF][box->stack], subject->options->negate),
                     mark_of(box, shades));
        else
            draw_box(&painter, box, color_of(box, frame, coloring), NULL);
    }
    fg_chart_axis_draw(canvas, subject->profile, layout->whole);
    fg_callouts_draw(&flame->callouts, canvas);
    if (shades)
        close_comparison(canvas, subject);
    else
        fg_canvas_close(canvas, coloring->keys, coloring->key_count);
    fg_buffer_free(&painter.text);
}
