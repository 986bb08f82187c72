#include "tui/tui.h"

#include "base/number.h"
#include "render/summary/description.h"
#include "tui/commands.h"
#include "tui/screen.h"

#define DEFAULT_SHOWN (5 * FG_SECOND)
#define MESSAGE_TIME (4 * FG_SECOND)

/* Refreshing takes at most this part of the time, however many events are held. */
enum { MAX_BUSY_PART = 5 };

bool fg_tui_view(struct fg_profile *profile, const struct fg_change *change,
                 const struct fg_render_options *options, struct fg_error *error)
{
    if (!fg_terminal_open(error))
        return false;
    struct fg_viewer viewer = {.is_in_overview = profile->measurements.count};
    struct fg_scene *scene = &viewer.scene;
    fg_scene_init(scene, options);
    scene->whole = change;
    scene->state.shows_map = profile->calls.count || profile->measurements.count;
    scene->state.shows_clock =
        fg_axis_clock(&(struct fg_subject){.profile = profile, .options = options}).epoch;
    fg_scene_take(scene, profile, NULL);
    fg_scene_update(scene);
    fg_scene_ranking(scene); /* now, while the user is waiting anyway */
    while (!viewer.is_done) {
        fg_screen_draw(&viewer);
        struct fg_keystroke stroke;
        while ((stroke = fg_terminal_read(-1)).key == FG_KEY_NONE)
            continue;
        fg_handle_key(&viewer, stroke);
    }
    fg_terminal_close();
    fg_viewer_free(&viewer);
    return true;
}

static void follow_feed(struct fg_viewer *viewer, enum fg_feed_state state, uint64_t *due)
{
    struct fg_live *live = &viewer->live;
    uint64_t start = fg_now();
    if (!fg_viewer_is_running(viewer) || (state == FG_FEED_RUNNING && start < *due))
        return;
    fg_viewer_refresh(viewer, state == FG_FEED_ENDED);
    if (start > viewer->message_time + MESSAGE_TIME)
        viewer->message.count = 0;
    live->has_ended = state == FG_FEED_ENDED;
    if (live->has_ended)
        fg_scene_select(&viewer->scene, (struct fg_selection){0});
    if (live->feed->status) {
        fg_viewer_say(viewer, "The command exited with %d; O shows its output", live->feed->status);
        fg_error_set(&live->reason, "Nothing was recorded before the command failed");
    }
    fg_screen_draw(viewer);
    *due = FG_MAX(*due + live->feed->interval, start + MAX_BUSY_PART * (fg_now() - start));
    if (*due < start + live->feed->interval / 2) /* after a pause */
        *due = start + live->feed->interval;
}

bool fg_tui_live(struct fg_feed *feed, const struct fg_render_options *options,
                 struct fg_error *error)
{
    if (!fg_terminal_open(error))
        return false;
    struct fg_viewer viewer = {.live = {.feed = feed,
                                        .shown = FG_MAX(DEFAULT_SHOWN, feed->interval),
                                        .reason = {"Waiting for the first samples"}}};
    struct fg_profile nothing;
    fg_profile_init(&nothing);
    fg_scene_init(&viewer.scene, options);
    viewer.scene.state.shows_map = options->is_heat_map;
    viewer.scene.state.shows_clock = options->axis != FG_AXIS_SECONDS;
    viewer.scene.options.is_heat_map = false;
    fg_scene_take(&viewer.scene, &nothing, NULL);
    fg_screen_draw(&viewer);
    uint64_t due = fg_now() + feed->interval;
    for (enum fg_feed_state state;
         !viewer.is_done &&
         (state = feed->poll(feed, fg_terminal_descriptor())) != FG_FEED_INTERRUPTED;) {
        follow_feed(&viewer, state, &due);
        for (struct fg_keystroke stroke;
             !viewer.is_done && (stroke = fg_terminal_read(0)).key != FG_KEY_NONE;) {
            fg_handle_key(&viewer, stroke);
            fg_screen_draw(&viewer);
        }
    }
    fg_terminal_close();
    fg_viewer_free(&viewer);
    return true;
}
