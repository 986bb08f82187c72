#include "profile/filter.h"

#include "profile/rewrite.h"

/* Which of the filter's rules match a frame. A stack inherits the first two from its parent. */
enum match { FOCUSED = 1, IGNORED = 2, HIDDEN = 4, NEW_ROOT = 8 };

static uint8_t match_frame(const struct fg_filter *filter, const struct fg_frames *frames,
                           fg_frame_id id)
{
    struct fg_text name = fg_frames_name(frames, id);
    uint8_t match = 0;
    if (!filter->focus || fg_pattern_matches(filter->focus, name))
        match |= FOCUSED;
    if (filter->ignore && fg_pattern_matches(filter->ignore, name))
        match |= IGNORED;
    if ((filter->hide && fg_pattern_matches(filter->hide, name)) ||
        (filter->drop_inlined && fg_frames_get(frames, id).kind == FG_KIND_INLINED))
        match |= HIDDEN;
    for (size_t i = 0; i < filter->skip_after_count; i++) {
        if (fg_text_is(name, filter->skip_after[i]))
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
    return caller != FG_ROOT_FRAME && outer.kind != FG_KIND_THREAD && outer.name == inner.name &&
           outer.module == inner.module;
}

/* Fills in each stack's trimmed path and the rules that it matches. */
static void trim_stacks(const struct fg_profile *profile, const struct fg_filter *filter,
                        struct fg_stacks *trimmed, fg_stack_id *targets, uint8_t *matches)
{
    const struct fg_frames *frames = &profile->frames;
    uint8_t *frame_matches = FG_NEW(uint8_t, frames->rows.count);
    for (fg_frame_id id = 1; id < frames->rows.count; id++)
        frame_matches[id] = match_frame(filter, frames, id);

    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++) {
        struct fg_stack stack = fg_stacks_get(&profile->stacks, id);
        uint8_t match = frame_matches[stack.frame];
        if (stack.parent == FG_ROOT_STACK)
            match |= match_root(filter, fg_frames_name(frames, stack.frame));
        matches[id] = (match | matches[stack.parent]) & (FOCUSED | IGNORED);

        fg_stack_id parent = match & NEW_ROOT ? FG_ROOT_STACK : targets[stack.parent];
        bool repeats = filter->fold_recursion &&
                       calls_itself(frames, fg_stacks_get(trimmed, parent).frame, stack.frame);
        targets[id] =
            match & HIDDEN || repeats ? parent : fg_stacks_child(trimmed, parent, stack.frame);
    }
    free(frame_matches);
}

static void filter_stacks(struct fg_profile *profile, const struct fg_filter *filter)
{
    size_t count = fg_profile_stack_count(profile);
    struct fg_stacks trimmed;
    fg_stacks_init(&trimmed);
    fg_stack_id *targets = FG_NEW(fg_stack_id, count);
    uint8_t *matches = FG_NEW(uint8_t, count);
    trim_stacks(profile, filter, &trimmed, targets, matches);

    /* A stack with no frame left keeps its weight, so that shares stay true. */
    fg_frame_id hidden =
        fg_frames_add(&profile->frames, FG_TEXT("[hidden]"), FG_TEXT(""), FG_KIND_NATIVE, 0);
    for (fg_stack_id id = 1; id < count; id++) {
        if (matches[id] != FOCUSED)
            targets[id] = FG_NO_STACK;
        else if (targets[id] == FG_ROOT_STACK)
            targets[id] = fg_stacks_child(&trimmed, FG_ROOT_STACK, hidden);
    }
    fg_profile_replace_stacks(profile, &trimmed, targets);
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

void fg_profile_filter(struct fg_profile *profile, const struct fg_filter *filter)
{
    if (filter->focus || filter->ignore || filter->hide || filter->skip_after_count ||
        filter->roots || filter->drop_roots || filter->fold_recursion ||
        (filter->drop_inlined && has_inlined_frames(&profile->frames)))
        filter_stacks(profile, filter);
    if (filter->mark_kernel || filter->mark_jit)
        fg_profile_map_frames(profile, mark_frame, (void *)filter);
}
