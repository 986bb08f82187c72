#include "profile/filter.h"

#include "profile/calls.h"
#include "profile/line_sums.h"
#include "profile/rewrite.h"

/* Which of the filter's rules match a frame. A stack inherits the first two from its parent. */
enum match { FOCUSED = 1, IGNORED = 2, HIDDEN = 4, NEW_ROOT = 8 };

/* A frame's name or module, and that of the frame that the view shows for it. */
struct aliases {
    struct fg_text own, shown;
};

static bool matches_either(const struct fg_pattern *pattern, struct aliases aliases)
{
    return pattern &&
           (fg_pattern_matches(pattern, aliases.own) ||
            (aliases.shown.data != aliases.own.data && fg_pattern_matches(pattern, aliases.shown)));
}

/* Threads, states and the mark of a truncated stack are not code, and tell what a stack is. */
static bool is_code(struct fg_frame frame)
{
    frame.flags &= (uint8_t)~FG_FRAME_CHARGED;
    return fg_frame_is_function(frame) || frame.kind == FG_KIND_WAKER;
}

static uint8_t match_frame(const struct fg_filter *filter, const struct fg_frames *frames,
                           fg_frame_id id, fg_frame_id shown)
{
    struct fg_frame frame = fg_frames_get(frames, id);
    struct aliases names = {fg_frames_name(frames, id), fg_frames_name(frames, shown)},
                   modules = {fg_frames_module(frames, id), fg_frames_module(frames, shown)};
    uint8_t match = 0;
    if (!filter->focus || matches_either(filter->focus, names))
        match |= FOCUSED;
    if (matches_either(filter->ignore, names))
        match |= IGNORED;
    if (matches_either(filter->hide, names) ||
        (filter->drop_inlined && frame.kind == FG_KIND_INLINED))
        match |= HIDDEN;
    if (filter->show && is_code(frame) && !matches_either(filter->show, names) &&
        !matches_either(filter->show, modules))
        match |= HIDDEN;
    for (size_t i = 0; i < filter->skip_after_count; i++) {
        if (fg_text_is(names.own, filter->skip_after[i]) ||
            fg_text_is(names.shown, filter->skip_after[i]))
            match |= NEW_ROOT;
    }
    return match;
}

/* Folded text has underscores for the spaces in a thread's name. */
static bool names_thread(const struct fg_pattern *pattern, struct fg_text name)
{
    char *spaced = fg_text_copy(name);
    for (char *at = spaced; (at = strchr(at, '_'));)
        *at = ' ';
    bool matches =
        fg_pattern_matches(pattern, name) || fg_pattern_matches(pattern, fg_text_of(spaced));
    free(spaced);
    return matches;
}

static uint8_t match_root(const struct fg_filter *filter, struct fg_text name)
{
    bool wanted = !filter->roots || names_thread(filter->roots, name);
    return (wanted ? 0 : IGNORED) | (filter->drop_roots ? HIDDEN : 0);
}

static bool calls_itself(const struct fg_frames *frames, fg_frame_id caller, fg_frame_id callee)
{
    struct fg_frame outer = fg_frames_get(frames, caller), inner = fg_frames_get(frames, callee);
    return caller != FG_ROOT_FRAME && callee != FG_ROOT_FRAME && outer.kind != FG_KIND_THREAD &&
           outer.name == inner.name && outer.module == inner.module;
}

/* A folded call stands where its innermost frame does, or self weight would go to the line of the
 * call. */
static fg_stack_id move_to(struct fg_frames *frames, struct fg_stacks *stacks, fg_stack_id caller,
                           fg_frame_id callee)
{
    struct fg_stack outer = fg_stacks_get(stacks, caller);
    return fg_stacks_child(
        stacks, outer.parent,
        fg_frames_place(frames, outer.frame, fg_frames_position(frames, callee)));
}

/* Fills in each stack's trimmed path and the rules that it matches. */
static void trim_stacks(struct fg_profile *profile, const struct fg_filter *filter,
                        struct fg_stacks *trimmed, fg_stack_id *targets, uint8_t *matches)
{
    struct fg_frames *frames = &profile->frames;
    size_t frame_count = frames->rows.count;
    fg_frame_id *shown = fg_view_map(frames, fg_view_needed(profile, filter->view));
    uint8_t *frame_matches = FG_NEW(uint8_t, frame_count);
    for (fg_frame_id id = 1; id < frame_count; id++)
        frame_matches[id] = match_frame(filter, frames, id, shown[id] ? shown[id] : id);

    /* By trimmed stack: its longest prefix that ends in a frame that the view shows. */
    fg_stack_id *visible = FG_NEW(fg_stack_id, fg_profile_stack_count(profile));
    fg_frame_id *callers = FG_NEW(fg_frame_id, fg_profile_stack_count(profile)); /* as shown */
    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++) {
        struct fg_stack stack = fg_stacks_get(&profile->stacks, id);
        uint8_t match = frame_matches[stack.frame];
        if (stack.parent == FG_ROOT_STACK)
            match |= match_root(filter, fg_frames_name(frames, stack.frame));
        matches[id] = (match | matches[stack.parent]) & (FOCUSED | IGNORED);

        fg_stack_id parent = match & NEW_ROOT ? FG_ROOT_STACK : targets[stack.parent];
        fg_stack_id caller = visible[parent];
        if (match & HIDDEN) {
            targets[id] = parent;
        } else if (filter->fold_recursion &&
                   calls_itself(frames, callers[caller], shown[stack.frame])) {
            targets[id] = move_to(frames, trimmed, caller, stack.frame);
            visible[targets[id]] = targets[id];
            callers[targets[id]] = callers[caller];
        } else {
            targets[id] = fg_stacks_child(trimmed, parent, stack.frame);
            visible[targets[id]] = shown[stack.frame] ? targets[id] : caller;
            callers[targets[id]] = shown[stack.frame];
        }
    }
    free(callers);
    free(visible);
    free(frame_matches);
    free(shown);
}

static void filter_stacks(struct fg_profile *profile, const struct fg_filter *filter)
{
    size_t count = fg_profile_stack_count(profile);
    struct fg_stacks trimmed;
    fg_stacks_init(&trimmed);
    fg_stack_id *targets = FG_NEW(fg_stack_id, count);
    uint8_t *matches = FG_NEW(uint8_t, count);
    trim_stacks(profile, filter, &trimmed, targets, matches);
    for (fg_stack_id id = 1; id < count; id++) {
        if (matches[id] != FOCUSED)
            targets[id] = FG_NO_STACK;
    }
    fg_profile_trim_stacks(profile, &trimmed, targets);
    free(matches);
    free(targets);
}

static fg_frame_id mark_frame(struct fg_frames *frames, fg_frame_id id, void *context)
{
    const struct fg_filter *filter = context;
    struct fg_frame frame = fg_frames_get(frames, id);
    if ((frame.kind == FG_KIND_KERNEL && filter->mark_kernel) ||
        (frame.kind == FG_KIND_JIT && filter->mark_jit))
        frame.flags |= FG_FRAME_MARKED;
    return fg_frames_intern(frames, frame);
}

static bool has_inlined_frames(const struct fg_frames *frames)
{
    for (fg_frame_id id = 1; id < frames->rows.count; id++) {
        if (fg_frames_get(frames, id).kind == FG_KIND_INLINED)
            return true;
    }
    return false;
}

struct call_choice {
    const struct fg_filter *filter;
    const struct fg_frames *frames;
};

/* A call without samples has no stack to go by, but only its function. */
static bool keeps_call(struct fg_call call, bool is_sampled, const void *context)
{
    const struct call_choice *choice = context;
    const struct fg_filter *filter = choice->filter;
    if (call.duration < filter->min_duration ||
        (filter->duration_limit && call.duration >= filter->duration_limit))
        return false;
    return is_sampled || (match_frame(filter, choice->frames, call.function, call.function) &
                          (FOCUSED | IGNORED)) == FOCUSED;
}

void fg_profile_filter(struct fg_profile *profile, const struct fg_filter *filter)
{
    if (fg_filter_chooses_calls(filter) || filter->focus || filter->ignore)
        fg_profile_keep_calls(profile, keeps_call, &(struct call_choice){filter, &profile->frames});
    if (filter->focus || filter->ignore || filter->hide || filter->show ||
        filter->skip_after_count || filter->roots || filter->drop_roots || filter->fold_recursion ||
        (filter->drop_inlined && has_inlined_frames(&profile->frames)))
        filter_stacks(profile, filter);
    if (filter->mark_kernel || filter->mark_jit)
        fg_profile_map_frames(profile, mark_frame, (void *)filter);
    fg_profile_drop_stale_lines(profile);
}
