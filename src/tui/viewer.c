#include "tui/viewer.h"

#include "base/number.h"

static struct fg_target target_of_frame(const struct fg_frames *frames, fg_frame_id id)
{
    return (struct fg_target){fg_frames_name(frames, id), fg_frames_module(frames, id),
                              id && fg_frame_is_function(fg_frames_get(frames, id))};
}

struct fg_target fg_viewer_target(const struct fg_viewer *viewer)
{
    const struct fg_frames *frames = &viewer->scene.subject.profile->frames;
    enum fg_pane pane = fg_viewer_pane(viewer);
    if (pane == FG_PANE_GRAPH)
        return target_of_frame(frames, fg_graph_current(&viewer->graph)->frame);
    if (pane == FG_PANE_NEIGHBORS) {
        const struct fg_neighbor *neighbor = fg_neighbors_current(&viewer->neighbors);
        return target_of_frame(frames, neighbor ? neighbor->frame : FG_ROOT_FRAME);
    }
    const struct fg_ranked *row = fg_table_current(&viewer->table);
    return row ? (struct fg_target){row->function->name, row->function->module, true}
               : target_of_frame(frames, FG_ROOT_FRAME);
}

static void select_latest(struct fg_viewer *viewer)
{
    const struct fg_model *model = &viewer->scene.model;
    uint64_t length = FG_MIN(viewer->live.shown, model->end - model->start);
    fg_scene_select(&viewer->scene, (struct fg_selection){model->end - length, model->end});
}

/* A profile that fails is left empty, but for its notes. */
static bool take_snapshot(struct fg_live *live, struct fg_feed_request request,
                          struct fg_profile *profile)
{
    fg_profile_init(profile);
    if (live->feed->snapshot(live->feed, request, profile, &live->reason))
        return true;
    struct fg_profile failed = *profile;
    fg_profile_init(profile);
    fg_profile_copy_description(profile, &failed);
    fg_profile_free(&failed);
    return false;
}

/* The strip shows what a search or a filter finds, in all of its time. */
void fg_viewer_refresh(struct fg_viewer *viewer, bool needs_all)
{
    struct fg_live *live = &viewer->live;
    const struct fg_view_state *state = &viewer->scene.state;
    struct fg_profile profile = {0}, outline = {0};
    bool is_light = !needs_all && !state->search.count && !state->shape.rules.count &&
                    take_snapshot(live, (struct fg_feed_request){.is_outline = true}, &outline) &&
                    take_snapshot(live, (struct fg_feed_request){.latest = live->shown}, &profile);
    if (!is_light) {
        fg_profile_free(&profile);
        take_snapshot(live, (struct fg_feed_request){0}, &profile);
    }
    fg_scene_take(&viewer->scene, &profile, is_light ? &outline : NULL);
    fg_profile_free(&outline);
    select_latest(viewer);
}

void fg_viewer_hold_still(struct fg_viewer *viewer)
{
    if (!fg_viewer_is_running(viewer))
        return;
    if (fg_scene_has_outline(&viewer->scene)) {
        struct fg_selection shown = viewer->scene.state.selection;
        uint64_t epoch = viewer->scene.model.profile.origin.start.epoch;
        fg_viewer_refresh(viewer, true);
        uint64_t forgotten = viewer->scene.model.profile.origin.start.epoch - epoch;
        if (forgotten < shown.from)
            fg_scene_select(&viewer->scene,
                            (struct fg_selection){shown.from - forgotten, shown.to - forgotten,
                                                  shown.min_latency, shown.max_latency,
                                                  shown.is_of_map});
    }
    viewer->live.is_paused = true;
}

void fg_viewer_say(struct fg_viewer *viewer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = fg_format_list(format, arguments);
    va_end(arguments);
    viewer->message_time = fg_now();
    viewer->message.count = 0;
    fg_buffer_add(&viewer->message, fg_text_of(text));
    free(text);
}

void fg_viewer_free(struct fg_viewer *viewer)
{
    fg_graph_free(&viewer->graph);
    fg_table_free(&viewer->table);
    fg_neighbors_free(&viewer->neighbors);
    fg_overview_free(&viewer->overview);
    fg_scene_free(&viewer->scene);
    fg_buffer_free(&viewer->page.text);
    fg_buffer_free(&viewer->message);
}
