#include "profile/view.h"

#include "profile/rewrite.h"
#include "profile/v8.h"

static bool is_user_code(struct fg_frame frame)
{
    return frame.kind == FG_KIND_NATIVE || frame.kind == FG_KIND_JIT ||
           frame.kind == FG_KIND_INLINED;
}

static bool parse_function(const struct fg_frames *frames, fg_frame_id id,
                           struct fg_v8_function *function)
{
    return is_user_code(fg_frames_get(frames, id)) &&
           fg_v8_parse_function(fg_frames_name(frames, id), function);
}

static enum fg_view view_needed_by(const struct fg_frames *frames, fg_frame_id id,
                                   enum fg_view wanted)
{
    if (wanted >= FG_VIEW_RENAMED && parse_function(frames, id, &(struct fg_v8_function){0}))
        return FG_VIEW_RENAMED;
    bool is_internal = fg_frames_get(frames, id).flags & FG_FRAME_INTERNAL;
    return wanted >= FG_VIEW_FOLDED && is_internal ? FG_VIEW_FOLDED : FG_VIEW_NATIVE;
}

/* The largest of `views`, by frame, in the stacks that have counts. The table also holds frames
 * that filters have dropped, which a saved profile would not have. */
static enum fg_view largest_in_use(const struct fg_profile *profile, const uint8_t *views)
{
    size_t count = fg_profile_stack_count(profile);
    bool *leads_to_counts = FG_NEW(bool, count);
    uint8_t largest = FG_VIEW_NATIVE;
    for (fg_stack_id id = (fg_stack_id)count - 1; id != FG_ROOT_STACK; id--) {
        if (!leads_to_counts[id] && !fg_profile_counts(profile, id))
            continue;
        struct fg_stack stack = fg_stacks_get(&profile->stacks, id);
        leads_to_counts[stack.parent] = true;
        largest = FG_MAX(largest, views[stack.frame]);
    }
    free(leads_to_counts);
    return largest;
}

enum fg_view fg_view_needed(const struct fg_profile *profile, enum fg_view wanted)
{
    uint8_t *views = FG_NEW(uint8_t, profile->frames.rows.count);
    bool may_change = false;
    for (fg_frame_id id = 1; id < profile->frames.rows.count; id++) {
        views[id] = (uint8_t)view_needed_by(&profile->frames, id, wanted);
        may_change |= views[id] != FG_VIEW_NATIVE;
    }
    enum fg_view needed = may_change ? largest_in_use(profile, views) : FG_VIEW_NATIVE;
    free(views);
    return needed;
}

static fg_frame_id add_function(struct fg_frames *frames, struct fg_v8_function function,
                                unsigned flags)
{
    struct fg_buffer name = {0};
    fg_buffer_add(&name, function.name.length ? function.name : FG_TEXT("<anonymous>"));
    if (!function.name.length && function.line.length)
        fg_buffer_printf(&name, ":%.*s", FG_PRINTED(function.line));
    if (function.path.length)
        fg_buffer_printf(&name, " (%.*s)", FG_PRINTED(fg_text_basename(function.path)));
    fg_frame_id id =
        fg_frames_add(frames, fg_buffer_text(&name), function.path, FG_KIND_JIT, flags);
    fg_buffer_free(&name);
    return id;
}

static fg_frame_id shown_frame(struct fg_frames *frames, fg_frame_id id, void *context)
{
    enum fg_view view = *(const enum fg_view *)context;
    struct fg_frame frame = fg_frames_get(frames, id);
    struct fg_v8_function function;
    if (view >= FG_VIEW_FOLDED && frame.flags & FG_FRAME_INTERNAL)
        return FG_ROOT_FRAME;
    if (view < FG_VIEW_RENAMED)
        return id;
    if (parse_function(frames, id, &function))
        return add_function(frames, function, frame.flags);
    return is_user_code(frame) && fg_v8_is_builtin(fg_frames_name(frames, id)) ? FG_ROOT_FRAME : id;
}

fg_frame_id *fg_view_map(struct fg_frames *frames, enum fg_view view)
{
    size_t count = frames->rows.count;
    fg_frame_id *shown = FG_NEW(fg_frame_id, count);
    for (fg_frame_id id = 1; id < count; id++)
        shown[id] = shown_frame(frames, id, &view);
    shown = fg_reallocate(shown, frames->rows.count, sizeof *shown);
    for (size_t id = count; id < frames->rows.count; id++)
        shown[id] = (fg_frame_id)id;
    return shown;
}

void fg_profile_mark_folded(struct fg_profile *profile)
{
    if (!fg_profile_fact(profile, FG_FOLDED_FACT))
        fg_profile_add_fact(profile, FG_FOLDED_FACT, "folded");
}

void fg_profile_apply_view(struct fg_profile *profile, enum fg_view wanted)
{
    enum fg_view view = fg_view_needed(profile, wanted);
    if (view == FG_VIEW_NATIVE)
        return;
    fg_profile_map_frames(profile, shown_frame, &view);
    fg_profile_mark_folded(profile);
}
