#include "tui/screen.h"

#include "base/number.h"
#include "render/summary/description.h"
#include "render/summary/lookup.h"
#include "tui/pages.h"
#include "tui/phrases.h"

/* Below this the time strip gives way to the graph. */
enum { MIN_ROWS_FOR_OVERVIEW = 8 };

static const char *name_state(const struct fg_live *live)
{
    if (live->has_ended)
        return live->feed->status ? " FAILED " : " ENDED ";
    return live->is_paused ? " PAUSED " : " LIVE ";
}

/* The totals come first, so that a long command cannot push them off the screen. */
static void draw_title(const struct fg_viewer *viewer, struct fg_pen pen)
{
    const struct fg_scene *scene = &viewer->scene;
    const struct fg_live *live = &viewer->live;
    if (live->feed)
        fg_pen_write_right(&pen, (struct fg_style){.is_bold = true, .is_reversed = true},
                           fg_text_of(name_state(live)));
    struct fg_profile untitled = *scene->subject.profile;
    struct fg_subject subject = scene->subject;
    struct fg_render_options options = scene->options;
    untitled.origin.command = NULL;
    untitled.origin.start.epoch = 0;
    options.count_name = scene->format.name;
    subject.profile = &untitled;
    subject.options = &options;
    struct fg_buffer text = {0};
    if (scene->model.profile.measurements.count)
        fg_buffer_printf(&text, "%s values",
                         fg_number_grouped(viewer->overview.cells.grid.total).text);
    else if (!fg_profile_is_empty(&scene->model.profile))
        fg_describe_profile(&subject, &text);
    if (scene->model.profile.origin.command)
        fg_buffer_printf(&text, "%s%s", text.count ? " · " : "",
                         scene->model.profile.origin.command);
    fg_pen_write_cut(&pen, FG_REVERSED, fg_buffer_text(&text));
    fg_pen_fill(&pen, FG_REVERSED);
    fg_buffer_free(&text);
}

static void add_search(const struct fg_scene *scene, struct fg_buffer *text)
{
    fg_buffer_printf(text, "/%.*s ", FG_PRINTED(fg_buffer_text(&scene->state.search)));
    if (scene->hits.weight || scene->hits.weight_before)
        fg_phrase_weight(scene, scene->hits.weight, scene->hits.weight_before, text);
    else
        fg_buffer_printf(text, "no match");
}

/* Whatever makes the screen show less than the profile, or show it differently. */
static void draw_choices(const struct fg_viewer *viewer, struct fg_pen pen)
{
    static const char *const widths[] = {"", " · widths before", " · widths after"};
    const struct fg_scene *scene = &viewer->scene;
    const struct fg_view_state *state = &scene->state;
    const struct fg_tiles *tiles = &viewer->graph.tiles;
    struct fg_buffer text = {0};
    if (scene->hits.frames) {
        add_search(scene, &text);
        struct fg_pen end = fg_pen_take_end(
            &pen, FG_MIN(fg_text_columns(fg_buffer_text(&text)), fg_pen_room(&pen) / 2));
        fg_pen_write_cut(&end, (struct fg_style){.ink = FG_MATCH_COLOR, .is_bold = true},
                         fg_buffer_text(&text));
        fg_pen_take_end(&pen, 1);
    }
    fg_pen_printf(&pen, FG_BOLD, "all");
    if (fg_viewer_pane(viewer) == FG_PANE_GRAPH && tiles->zoomed) {
        fg_pen_printf(&pen, FG_BOLD, tiles->zoomed > 1 ? " › … › " : " › ");
        struct fg_pen name =
            fg_pen_take(&(struct fg_pen){pen.row, pen.column, pen.end}, fg_pen_room(&pen) / 2);
        fg_pen_write_name(
            &name, FG_BOLD,
            fg_frames_name(&scene->subject.profile->frames, tiles->items[tiles->zoomed].frame));
        pen.column = name.column;
    }
    text.count = 0;
    if (scene->subject.change)
        fg_buffer_printf(&text, " · %s change%s%s", state->extent == FG_SELF ? "self" : "total",
                         !scene->subject.change->test ? ", untested"
                         : state->shows_noise         ? " with noise"
                                                      : "",
                         widths[state->widths]);
    fg_buffer_printf(&text, "%s", state->is_reversed ? " · callers first" : "");
    fg_phrase_choices(scene, &text);
    if (scene->model.folded && state->shape.folds_interpreter)
        fg_buffer_printf(&text, " · interpreter folded");
    fg_pen_write_cut(&pen, FG_PLAIN, fg_buffer_text(&text));
    fg_buffer_free(&text);
}

static void draw_warning(const struct fg_profile *profile, struct fg_area *area)
{
    const struct fg_note *first = NULL;
    if (!fg_profile_next_warning(profile, &first))
        return;
    size_t count = 1;
    for (const struct fg_note *note = first; fg_profile_next_warning(profile, &note);)
        count++;
    struct fg_style style = {.ink = FG_WARNING_COLOR};
    struct fg_pen pen = fg_pen_at(fg_area_take_top(area, 1), 0);
    fg_pen_printf(&pen, style, "! %zu warning%s: ", count, fg_plural(count));
    fg_pen_write_cut(&pen, style, fg_text_of(first->text));
}

static void describe_tile(const struct fg_viewer *viewer, struct fg_buffer *name,
                          struct fg_buffer *numbers)
{
    const struct fg_scene *scene = &viewer->scene;
    const struct fg_graph *graph = &viewer->graph;
    const struct fg_tile *tile = fg_graph_current(graph);
    const char *trait = fg_frame_trait(fg_frames_get(&scene->subject.profile->frames, tile->frame));
    fg_buffer_printf(name, "%s", tile->depth ? "" : "all");
    if (trait)
        fg_buffer_printf(name, " [%s]", trait);
    fg_buffer_printf(numbers, "total ");
    fg_phrase_weight(scene, tile->total, tile->total_before, numbers);
    if (!scene->subject.change)
        fg_format_samples(
            &scene->format, numbers,
            fg_tiles_samples(&graph->tiles, &scene->forest, graph->current, scene->is_queued));
    if (!scene->state.is_reversed) {
        fg_buffer_printf(numbers, " · self ");
        fg_phrase_weight(scene, tile->self, tile->self_before, numbers);
    }
}

static void describe_row(const struct fg_scene *scene, const struct fg_ranked *row,
                         struct fg_buffer *numbers)
{
    const struct fg_function *function = row->function;
    fg_buffer_printf(numbers, "self ");
    fg_phrase_weight(scene, row->self, function->self[FG_BASELINE_WEIGHTS], numbers);
    if (row->owned && row->owned->woken) {
        fg_buffer_printf(numbers, " · woken by %.*s", FG_PRINTED(row->owned->waker));
        return;
    }
    fg_buffer_printf(numbers, " · total ");
    fg_phrase_weight(scene, function->total[FG_WEIGHTS], function->total[FG_BASELINE_WEIGHTS],
                     numbers);
}

static void describe_target(const struct fg_viewer *viewer, struct fg_buffer *name,
                            struct fg_buffer *numbers)
{
    struct fg_target target = fg_viewer_target(viewer);
    enum fg_pane pane = fg_viewer_pane(viewer);
    fg_buffer_add(name, target.name);
    if (pane == FG_PANE_GRAPH)
        describe_tile(viewer, name, numbers);
    else if (pane == FG_PANE_TABLE && target.is_function)
        describe_row(&viewer->scene, fg_table_current(&viewer->table), numbers);
    if (target.module.length)
        fg_buffer_printf(name, " · %.*s", FG_PRINTED(fg_text_basename(target.module)));
}

static void draw_details(const struct fg_viewer *viewer, struct fg_area area)
{
    struct fg_buffer lines[2] = {0};
    if (viewer->is_in_overview)
        fg_overview_describe(&viewer->overview, &viewer->scene, &lines[0], &lines[1]);
    else if (!fg_profile_is_empty(viewer->scene.subject.profile))
        describe_target(viewer, &lines[0], &lines[1]);
    for (int i = 0; i < 2; i++) {
        struct fg_pen pen = fg_pen_at(area, i);
        fg_pen_write_cut(&pen, i ? FG_PLAIN : FG_BOLD, fg_buffer_text(&lines[i]));
        fg_buffer_free(&lines[i]);
    }
}

static const char *choose_hint(const struct fg_viewer *viewer)
{
    static const char *const hints[] = {
        [FG_PANE_GRAPH] = "Enter zoom  / search  t table  b callers",
        [FG_PANE_TABLE] = "Enter callers  / search  t graph  e order",
        [FG_PANE_NEIGHBORS] = "Enter follow  Backspace back  Esc close",
    };
    return viewer->is_in_overview ? "Enter select  Shift-arrows extend  H map/strip"
                                  : hints[fg_viewer_pane(viewer)];
}

static void draw_prompt(const struct fg_viewer *viewer, struct fg_pen pen)
{
    if (viewer->is_typing) {
        fg_pen_printf(&pen, FG_PLAIN, "/%.*s",
                      FG_PRINTED(fg_buffer_text(&viewer->scene.state.search)));
        fg_pen_printf(&pen, FG_REVERSED, " ");
    } else if (viewer->message.count) {
        fg_pen_write_cut(&pen, FG_BOLD, fg_buffer_text(&viewer->message));
    } else {
        fg_pen_write_right(&pen, FG_DIM, FG_TEXT("  ? keys  q quit"));
        fg_pen_printf(&pen, FG_DIM, "%s%s", choose_hint(viewer),
                      viewer->live.feed && !viewer->live.has_ended ? "  p pause  v baseline"
                      : viewer->is_in_overview                     ? "  v baseline"
                      : fg_viewer_has_overview(viewer)             ? "  a time  S save"
                                                                   : "  S save");
    }
}

static void explain_emptiness(const struct fg_viewer *viewer, struct fg_area area)
{
    const struct fg_scene *scene = &viewer->scene;
    struct fg_pen pen = fg_pen_at(area, area.height / 2);
    const char *reason = fg_profile_is_empty(&scene->model.profile) ? viewer->live.reason.message
                         : !scene->state.selection.to || scene->selected.whole
                             ? "No stack passes the filters; Esc undoes the last."
                         : fg_viewer_is_running(viewer) ? "Nothing was recorded in these seconds."
                                                        : "Nothing was recorded in the selection.";
    fg_pen_take(&pen, (area.width - fg_text_columns(fg_text_of(reason))) / 2);
    fg_pen_write_cut(&pen, FG_PLAIN, fg_text_of(reason));
}

static void draw_panes(struct fg_viewer *viewer, struct fg_area area)
{
    struct fg_scene *scene = &viewer->scene;
    viewer->overview.plot.height = 0;
    if (fg_viewer_has_overview(viewer) && area.height >= MIN_ROWS_FOR_OVERVIEW)
        fg_overview_draw(&viewer->overview, scene, &area, viewer->is_in_overview);
    viewer->is_in_overview &= viewer->overview.plot.height > 0;
    enum fg_pane pane = fg_viewer_pane(viewer);
    viewer->graph.area = area;
    if (pane == FG_PANE_GRAPH)
        fg_graph_draw(&viewer->graph, scene, !viewer->is_in_overview);
    else if (pane == FG_PANE_TABLE)
        fg_table_draw(&viewer->table, scene, area, !viewer->is_in_overview);
    else
        fg_neighbors_draw(&viewer->neighbors, scene, area, !viewer->is_in_overview);
    if (fg_profile_is_empty(scene->subject.profile))
        explain_emptiness(viewer, area);
}

void fg_screen_draw(struct fg_viewer *viewer)
{
    fg_scene_update(&viewer->scene);
    struct fg_area area = fg_screen_begin();
    if (viewer->page.text.count) {
        fg_page_draw(&viewer->page, area);
    } else {
        struct fg_area header = fg_area_take_top(&area, 2), prompt = fg_area_take_bottom(&area, 1),
                       details = fg_area_take_bottom(&area, 2);
        draw_warning(&viewer->scene.model.profile, &area);
        draw_panes(viewer, area);
        draw_title(viewer, fg_pen_at(header, 0));
        draw_choices(viewer, fg_pen_at(header, 1));
        draw_details(viewer, details);
        draw_prompt(viewer, fg_pen_at(prompt, 0));
    }
    fg_screen_show();
}
