#include "tui/row.h"

enum { SHARE_WIDTH = 9, MIN_WEIGHT_WIDTH = 10, MIN_NAME_WIDTH = 40, GAP = 2 };

void fg_row_add_cell(struct fg_pen *pen, int width, struct fg_style style, struct fg_text text)
{
    struct fg_pen cell = fg_pen_take(pen, width);
    fg_pen_write_right(&cell, style, text);
    fg_pen_fill(&cell, style);
}

static int weight_width(const struct fg_scene *scene)
{
    struct fg_buffer widest = {0};
    fg_format_number(&scene->format, &widest, scene->subject.profile->columns[FG_WEIGHTS].total);
    int width = (int)(widest.count + scene->subject.profile->decimals) + GAP;
    fg_buffer_free(&widest);
    return FG_MAX(width, MIN_WEIGHT_WIDTH);
}

void fg_row_add_weight(struct fg_pen *pen, const struct fg_scene *scene, struct fg_style style,
                       uint64_t weight, uint64_t before)
{
    struct fg_buffer text = {0};
    double rise = scene->subject.change ? fg_contrast_rise(&scene->contrast, before, weight) : 0;
    if (scene->subject.change)
        fg_buffer_printf(&text, "%+.*f%%", rise < 1000 ? 2 : 0, rise);
    else
        fg_buffer_printf(&text, "%.2f%%", fg_scene_percent(scene, weight));
    fg_row_add_cell(pen, SHARE_WIDTH, style, fg_buffer_text(&text));
    text.count = 0;
    fg_format_number(&scene->format, &text, weight);
    fg_row_add_cell(pen, weight_width(scene), style, fg_buffer_text(&text));
    fg_buffer_free(&text);
}

void fg_row_add_heading(struct fg_pen *pen, const struct fg_scene *scene, struct fg_style style,
                        const char *heading)
{
    bool compares = scene->subject.change;
    char *share = fg_format("%s %s", heading, compares ? "±" : "%");
    fg_row_add_cell(pen, SHARE_WIDTH, style, fg_text_of(share));
    fg_row_add_cell(pen, weight_width(scene), style, fg_text_of(compares ? "After" : heading));
    free(share);
}

void fg_row_add_name(struct fg_pen *pen, struct fg_style style, struct fg_text name,
                     struct fg_text module)
{
    module = fg_text_basename(module);
    fg_row_add_cell(pen, GAP, style, FG_TEXT(""));
    int spare = fg_pen_room(pen) - FG_MIN(fg_text_columns(name), MIN_NAME_WIDTH) - GAP;
    if (fg_text_columns(module) <= spare) {
        struct fg_style faint = style;
        faint.is_dim = !style.is_reversed && !style.is_bold;
        struct fg_pen end = fg_pen_take_end(pen, fg_text_columns(module) + GAP);
        fg_row_add_cell(&end, fg_pen_room(&end), faint, module);
    }
    fg_pen_write_name(pen, style, name);
    fg_pen_fill(pen, style);
}
