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

void fg_viewer_select_latest(struct fg_viewer *viewer)
{
    const struct fg_model *model = &viewer->scene.model;
    uint64_t length = FG_MIN(viewer->live.shown, model->end - model->start);
    fg_scene_select(&viewer->scene, (struct fg_selection){model->end - length, model->end});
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
