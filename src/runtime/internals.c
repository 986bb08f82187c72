#include "runtime/internals.h"

#include "profile/line_sums.h"
#include "profile/rewrite.h"
#include "runtime/runtime.h"
#include "symbol/frame_builder.h"

enum role { OTHER, LANGUAGE, INTERNAL };
enum { HAS_LANGUAGE_CALLER = 1, HAS_LANGUAGE_CALLEE = 2 };

/* A language's frame has its source file as its module, and not a perf map. */
static enum role role_of(const struct fg_frames *frames, fg_frame_id id)
{
    struct fg_frame frame = fg_frames_get(frames, id);
    struct fg_text module = fg_frames_module(frames, id), name = fg_frames_name(frames, id);
    if (frame.kind == FG_KIND_KERNEL || !fg_frame_is_function(frame))
        return OTHER;
    if (frame.kind == FG_KIND_JIT && module.length)
        return fg_module_kind(module) == FG_KIND_JIT ? OTHER : LANGUAGE;
    for (const struct fg_runtime *const *runtime = fg_runtime_table; *runtime; runtime++) {
        if ((*runtime)->is_internal && (*runtime)->is_internal(fg_text_basename(module), name))
            return INTERNAL;
    }
    return frame.kind == FG_KIND_JIT ? LANGUAGE : OTHER;
}

static uint8_t *find_languages(const struct fg_stacks *stacks, const uint8_t *roles)
{
    fg_stack_id count = (fg_stack_id)stacks->rows.count;
    uint8_t *around = FG_NEW(uint8_t, count);
    for (fg_stack_id id = 1; id < count; id++) {
        struct fg_stack stack = fg_stacks_get(stacks, id);
        around[id] = roles[stack.frame] == LANGUAGE ? HAS_LANGUAGE_CALLER : around[stack.parent];
    }
    for (fg_stack_id id = count; --id;) {
        struct fg_stack stack = fg_stacks_get(stacks, id);
        if (roles[stack.frame] == LANGUAGE || around[id] & HAS_LANGUAGE_CALLEE)
            around[stack.parent] |= HAS_LANGUAGE_CALLEE;
    }
    return around;
}

void fg_mark_internal_frames(struct fg_profile *profile)
{
    struct fg_frames *frames = &profile->frames;
    /* A frame is judged by all of its callees, and not only by those of one of its lines. */
    struct fg_stacks merged;
    fg_stacks_init(&merged);
    fg_stack_id *places = fg_profile_merge_positions(profile, &merged);
    uint8_t *roles = FG_NEW(uint8_t, frames->rows.count);
    for (fg_frame_id id = 1; id < frames->rows.count; id++)
        roles[id] = (uint8_t)role_of(frames, id);
    uint8_t *around = find_languages(&merged, roles);

    struct fg_stacks marked;
    fg_stacks_init(&marked);
    fg_stack_id *targets = FG_NEW(fg_stack_id, fg_profile_stack_count(profile));
    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++) {
        struct fg_stack stack = fg_stacks_get(&profile->stacks, id);
        if (roles[stack.frame] == INTERNAL && around[places[id]]) {
            struct fg_frame frame = fg_frames_get(frames, stack.frame);
            frame.flags |= FG_FRAME_INTERNAL;
            stack.frame = fg_frames_intern(frames, frame);
        }
        targets[id] = fg_stacks_child(&marked, targets[stack.parent], stack.frame);
    }
    fg_profile_replace_stacks(profile, &marked, targets);
    free(targets);
    free(around);
    free(places);
    fg_stacks_free(&merged);
    free(roles);
}
