#include "tui/phrases.h"

#include "render/picture/heat_axes.h"

#include <math.h>

enum { CLOCK_DECIMALS = 3, SECOND_DECIMALS = 9 };

static void add_period(struct fg_time_of_day clock, struct fg_selection selection,
                       const char *separator, struct fg_buffer *text)
{
    unsigned decimals = selection.to - selection.from < FG_SECOND / 10 ? 6 : CLOCK_DECIMALS;
    if (clock.epoch)
        fg_buffer_printf(text, "%s%s%s", fg_time_clock(clock, selection.from, decimals).text,
                         separator, fg_time_clock(clock, selection.to, decimals).text);
    else
        fg_buffer_printf(text, "%s%s%s", fg_number_fixed(selection.from, SECOND_DECIMALS).text,
                         separator, fg_number_fixed(selection.to, SECOND_DECIMALS).text);
}

void fg_phrase_period(const struct fg_scene *scene, struct fg_selection selection,
                      const char *separator, struct fg_buffer *text)
{
    add_period(fg_scene_clock(scene), selection, separator, text);
}

/* --time clips waits, and a map does not, so it may not select the same. */
static void add_selection(const struct fg_scene *scene, struct fg_buffer *text)
{
    struct fg_selection selection = scene->state.selection;
    bool is_option = selection.max_latency <= 0 &&
                     !(selection.is_of_map && fg_profile_has_sizes(&scene->model.profile));
    fg_buffer_printf(text, is_option ? " · --time " : " · ");
    fg_phrase_period(scene, selection, is_option ? "," : " to ", text);
    if (selection.max_latency > 0)
        fg_buffer_printf(text, ", lasting %s to %s",
                         fg_round_time_name(selection.min_latency, 3).text,
                         fg_round_time_name(selection.max_latency, 3).text);
}

void fg_phrase_choices(const struct fg_scene *scene, struct fg_buffer *text)
{
    static const char *const verbs[] = {"focus", "ignore", "hide"};
    const struct fg_baseline *baseline = &scene->baseline;
    const struct fg_shape *shape = &scene->state.shape;
    for (size_t i = 0; i < shape->rules.count; i++)
        fg_buffer_printf(text, " · %s %s", verbs[shape->rules.items[i].kind],
                         shape->rules.items[i].name);
    if (scene->state.selection.to)
        add_selection(scene, text);
    if (baseline->is_kept) {
        fg_buffer_printf(text, " · baseline ");
        add_period(scene->state.shows_clock ? baseline->profile.origin.start
                                            : (struct fg_time_of_day){0},
                   baseline->selection, " to ", text);
    }
    fg_buffer_printf(text, "%s%s", shape->merges_threads ? " · threads merged" : "",
                     shape->folds_recursion ? " · recursion folded" : "");
}

void fg_phrase_weight(const struct fg_scene *scene, uint64_t weight, uint64_t before,
                      struct fg_buffer *text)
{
    const struct fg_change *change = scene->subject.change;
    if (change) {
        fg_buffer_printf(text, "%+.2f%% ", fg_contrast_rise(&scene->contrast, before, weight));
        fg_format_number(&scene->format, text,
                         (uint64_t)fmin(round((double)before * change->scale), 1e19));
        fg_buffer_printf(text, " to ");
    } else {
        fg_buffer_printf(text, "%.2f%% ", fg_scene_percent(scene, weight));
    }
    fg_format_amount(&scene->format, text, weight);
}
