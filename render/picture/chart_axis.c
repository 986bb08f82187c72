#include "render/picture/chart_axis.h"

#include <math.h>

enum { TICK = 4, TICK_CHARACTERS = 14, MIN_STEP = 1000 * 1000 };

void fg_chart_axis_plan(struct fg_canvas *canvas)
{
    if (canvas->options->chart && canvas->clock.epoch)
        canvas->axis_height = TICK + round(canvas->font_size);
}

/* How far the sample is past a tick, or -1 if no tick lies between it and the one before. */
static int64_t past_tick(struct fg_time_of_day clock, const struct fg_timed_sample *sample,
                         uint64_t step)
{
    uint64_t past = (uint64_t)fg_time_local(clock, sample->time) % step;
    return past < sample->time - sample[-1].time ? (int64_t)past : -1;
}

/* Time without samples takes no width, so the step goes by the ticks and not by the duration. It is
 * the longest of those that give the most ticks that fit. */
static uint64_t choose_step(struct fg_time_of_day clock, const struct fg_profile *profile,
                            size_t max_ticks)
{
    uint64_t best = FG_DAY;
    size_t most = 0;
    for (uint64_t step = MIN_STEP; step <= FG_DAY; step = fg_time_round_step((double)step + 1)) {
        size_t ticks = 0;
        for (size_t i = 1; i < profile->timeline.count && ticks <= max_ticks; i++)
            ticks += past_tick(clock, &profile->timeline.items[i], step) >= 0;
        if (most <= ticks && ticks <= max_ticks) {
            best = step;
            most = ticks;
        }
    }
    return best;
}

void fg_chart_axis_draw(struct fg_canvas *canvas, const struct fg_profile *profile, double whole)
{
    if (canvas->axis_height <= 0)
        return;
    const struct fg_timed_sample *samples = profile->timeline.items;
    double span = canvas->width - 2 * FG_MARGIN,
           top = fg_canvas_body_top(canvas) + canvas->body_height;
    uint64_t step = choose_step(canvas->clock, profile,
                                (size_t)fmax(span / canvas->character_width / TICK_CHARACTERS, 1));
    double weight = 0, free_from = 0;
    for (size_t i = 1; i < profile->timeline.count; i++) {
        weight += (double)samples[i - 1].weight;
        int64_t past = past_tick(canvas->clock, &samples[i], step);
        double x = FG_MARGIN + span * weight / whole;
        if (past < 0 || x < free_from)
            continue;
        struct fg_time_text label =
            fg_time_tick(canvas->clock, samples[i].time - (uint64_t)past, step);
        free_from = x + 2 * TICK + (double)strlen(label.text) * canvas->character_width;
        if (free_from > canvas->width)
            break;
        fg_canvas_open_rectangle(canvas, x, top, 1, canvas->axis_height);
        fg_xml_format(canvas->xml, "fill", "#%06x", FG_AXIS_COLOR);
        fg_xml_close(canvas->xml);
        fg_canvas_text(canvas, x + TICK, top + TICK + canvas->font_size / 2, NULL,
                       canvas->muted_ink, fg_text_of(label.text));
    }
}
