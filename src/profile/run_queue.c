#include "profile/run_queue.h"

enum state { NO_STATE, BLOCKED, RUNNABLE };

static enum state state_of(const struct fg_frames *frames, fg_frame_id id)
{
    if (fg_frames_get(frames, id).kind != FG_KIND_STATE)
        return NO_STATE;
    struct fg_text name = fg_frames_name(frames, id);
    return fg_text_is(name, FG_BLOCKED)    ? BLOCKED
           : fg_text_is(name, FG_RUNNABLE) ? RUNNABLE
                                           : NO_STATE;
}

static bool has_runnable_frame(const struct fg_frames *frames)
{
    for (fg_frame_id id = 1; id < frames->rows.count; id++) {
        if (state_of(frames, id) == RUNNABLE)
            return true;
    }
    return false;
}

bool *fg_run_queue_find(const struct fg_profile *profile)
{
    if (!has_runnable_frame(&profile->frames))
        return NULL;
    size_t count = fg_profile_stack_count(profile);
    uint8_t *states = FG_NEW(uint8_t, count);
    bool *is_queued = FG_NEW(bool, count), has_blocked = false;
    for (fg_stack_id id = 1; id < count; id++) {
        struct fg_stack stack = fg_stacks_get(&profile->stacks, id);
        /* A reversed stack has its state first. */
        states[id] = (uint8_t)FG_MAX(states[stack.parent], state_of(&profile->frames, stack.frame));
        is_queued[id] = states[id] == RUNNABLE;
        has_blocked |= states[id] == BLOCKED && fg_profile_counts(profile, id);
    }
    free(states);
    if (has_blocked)
        return is_queued;
    free(is_queued);
    return NULL;
}

uint64_t fg_run_queue_count_once(const struct fg_profile *profile, enum fg_column_id column)
{
    const struct fg_column *samples = &profile->columns[column];
    bool *is_queued = fg_run_queue_find(profile);
    uint64_t total = samples->total;
    for (fg_stack_id id = 1; is_queued && id < fg_profile_stack_count(profile); id++)
        total -= is_queued[id] ? fg_column_get(samples, id) : 0;
    free(is_queued);
    return total;
}
