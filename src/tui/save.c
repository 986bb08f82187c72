#include "tui/save.h"

#include "base/output.h"
#include "profile/rewrite.h"
#include "tui/phrases.h"

static char *write_file(struct fg_subject subject, const struct fg_writer *writer,
                        struct fg_error *error)
{
    char *path = fg_unused_path(subject.change ? "diff" : "flame", writer->extension);
    struct fg_output output = {0};
    struct fg_notes notes = {0};
    subject.notes = &notes;
    bool is_written = fg_output_open(&output, path, error) &&
                      writer->write(&subject, output.stream, error) &&
                      fg_output_commit(&output, error);
    fg_output_discard(&output);
    fg_notes_free(&notes);
    if (is_written)
        return path;
    fg_error_locate(error, "%s", path);
    free(path);
    return NULL;
}

static struct fg_render_options options_of(const struct fg_scene *scene)
{
    const struct fg_view_state *state = &scene->state;
    struct fg_render_options options = scene->options;
    options.icicle = state->is_icicle;
    options.reverse = state->is_reversed;
    options.native = !state->shape.folds_interpreter;
    options.axis = state->shows_clock ? FG_AXIS_CLOCK_IF_ANY : FG_AXIS_SECONDS;
    return options;
}

static bool is_on_path(const struct fg_profile *profile, fg_stack_id id, fg_frame_key key)
{
    return fg_key_of_frame(&profile->frames, fg_stacks_get(&profile->stacks, id).frame) == key;
}

static bool ends_in(const struct fg_profile *profile, fg_stack_id id, const struct fg_path *zoom)
{
    size_t i = 0;
    for (; i < zoom->count && id != FG_ROOT_STACK && is_on_path(profile, id, zoom->items[i]); i++)
        id = fg_stacks_get(&profile->stacks, id).parent;
    return i == zoom->count;
}

static void keep_zoomed(struct fg_profile *profile, const struct fg_path *zoom, bool is_reversed)
{
    size_t count = fg_profile_stack_count(profile);
    fg_stack_id *targets = FG_NEW(fg_stack_id, count);
    size_t *followed = FG_NEW(size_t, count); /* how much of the path; or SIZE_MAX, once off it */
    struct fg_stacks stacks;
    fg_stacks_init(&stacks);
    for (fg_stack_id id = 1; id < count; id++) {
        struct fg_stack stack = fg_stacks_get(&profile->stacks, id);
        size_t before = followed[stack.parent];
        fg_stacks_child(&stacks, stack.parent, stack.frame);
        followed[id] = before >= zoom->count                          ? before
                       : is_on_path(profile, id, zoom->items[before]) ? before + 1
                                                                      : SIZE_MAX;
        bool is_kept = is_reversed ? ends_in(profile, id, zoom) : followed[id] == zoom->count;
        targets[id] = is_kept ? id : FG_NO_STACK;
    }
    fg_profile_replace_stacks(profile, &stacks, targets);
    free(followed);
    free(targets);
}

char *fg_save_view(const struct fg_scene *scene, const struct fg_path *zoom,
                   const struct fg_writer *writer, struct fg_error *error)
{
    struct fg_profile profile;
    fg_excerpt_copy(&profile, scene->subject.profile);
    keep_zoomed(&profile, zoom, scene->state.is_reversed);
    struct fg_buffer choices = {0};
    fg_buffer_printf(&choices, zoom->count ? "zoomed in" : "all");
    fg_phrase_choices(scene, &choices);
    struct fg_render_options options = options_of(scene);
    options.subtitle = strcmp(fg_buffer_string(&choices), "all") ? choices.items : NULL;
    struct fg_subject subject = {.profile = &profile, .options = &options};
    struct fg_change change = {0};
    char *path = NULL;
    if (profile.is_comparison && writer->shows_change) {
        fg_change_analyze_part(&change, &profile, scene->subject.change);
        subject.change = &change;
    }
    if (fg_profile_is_empty(&profile))
        fg_error_set(error, "there are no stacks to save");
    else
        path = write_file(subject, writer, error);
    fg_change_free(&change);
    fg_buffer_free(&choices);
    fg_profile_free(&profile);
    return path;
}

char *fg_save_whole(const struct fg_scene *scene, struct fg_error *error)
{
    if (fg_profile_is_empty(&scene->model.profile)) {
        fg_error_set(error, "there are no stacks to save");
        return NULL;
    }
    struct fg_profile profile;
    fg_excerpt_copy(&profile, &scene->model.profile);
    struct fg_render_options options = options_of(scene);
    options.is_heat_map = scene->state.shows_map;
    char *path = write_file((struct fg_subject){.profile = &profile, .options = &options},
                            &fg_svg_writer, error);
    fg_profile_free(&profile);
    return path;
}
