#include "tui/model.h"

#include "profile/calls.h"
#include "profile/rewrite.h"
#include "profile/timeline.h"

void fg_profile_to_preorder(struct fg_profile *profile)
{
    size_t count = fg_profile_stack_count(profile);
    const struct fg_stack *rows = profile->stacks.rows.items;
    uint32_t *sizes = FG_NEW(uint32_t, count); /* of the subtrees */
    for (fg_stack_id id = (fg_stack_id)count - 1; id != FG_ROOT_STACK; id--) {
        sizes[id] += sizes[id] || fg_profile_counts(profile, id);
        sizes[rows[id].parent] += sizes[id];
    }
    struct fg_stacks sorted = {0};
    fg_vector_push(&sorted.rows, rows[FG_ROOT_STACK]);
    fg_vector_extend(&sorted.rows, (size_t)sizes[FG_ROOT_STACK] + 1);
    fg_stack_id *targets = FG_NEW(fg_stack_id, count);
    fg_stack_id *next = FG_NEW(fg_stack_id, count); /* the new id of each stack's next child */
    next[FG_ROOT_STACK] = 1;
    for (fg_stack_id id = 1; id < count; id++) {
        fg_stack_id parent = rows[id].parent;
        targets[id] = sizes[id] ? next[parent] : FG_NO_STACK;
        if (!sizes[id])
            continue;
        next[parent] += sizes[id];
        next[id] = targets[id] + 1;
        sorted.rows.items[targets[id]] = (struct fg_stack){targets[parent], rows[id].frame};
    }
    fg_profile_replace_stacks(profile, &sorted, targets);
    free(next);
    free(targets);
    free(sizes);
}

uint64_t fg_sample_span(const struct fg_profile *profile, struct fg_timed_sample sample)
{
    bool has_span = profile->unit == FG_UNIT_NANOSECONDS && !profile->origin.bucket &&
                    !profile->calls.count && fg_profile_is_wait(profile, sample.stack);
    return has_span ? sample.weight / FG_MAX(sample.samples, 1) : 0;
}

double fg_sample_latency(const struct fg_profile *profile, struct fg_timed_sample sample)
{
    if (!profile->calls.count)
        return fg_profile_is_wait(profile, sample.stack) ? fg_timed_sample_mean(sample) : -1;
    size_t call = fg_profile_find_call(profile, sample.time);
    return call == FG_NO_CALL ? -1 : (double)profile->calls.items[call].duration;
}

static void find_times(struct fg_model *model)
{
    const struct fg_profile *profile = &model->profile;
    if (!profile->origin.timed || !profile->timeline.count)
        return;
    model->start = FG_MIN(profile->origin.skipped, profile->timeline.items[0].time);
    model->end = profile->origin.skipped + profile->origin.duration;
    for (size_t i = 0; i < profile->timeline.count; i++) {
        struct fg_timed_sample sample = profile->timeline.items[i];
        uint64_t span = fg_sample_span(&model->profile, sample) + profile->origin.bucket;
        model->end = FG_MAX(model->end, sample.time + FG_MAX(span, 1));
    }
}

void fg_model_init(struct fg_model *model, struct fg_profile *profile)
{
    *model = (struct fg_model){.profile = *profile};
    *profile = (struct fg_profile){0};
    struct fg_profile *own = &model->profile;
    struct fg_frames *frames = &own->frames;
    fg_profile_to_preorder(own);
    fg_profile_sort_calls(own);
    fg_profile_sort_timeline(own);
    find_times(model);
    for (fg_stack_id id = 0; id < fg_profile_stack_count(own); id++) {
        if (fg_profile_counts(own, id))
            fg_vector_push(&model->counted, id);
    }
    model->hidden = fg_frames_add_hidden(frames);
    for (fg_frame_id id = 1; id < frames->rows.count; id++)
        model->has_threads |= fg_frames_get(frames, id).kind == FG_KIND_THREAD;
    enum fg_view view = own->is_comparison ? FG_VIEW_NATIVE : fg_view_needed(own, FG_VIEW_RENAMED);
    if (view != FG_VIEW_NATIVE)
        model->folded = fg_view_map(frames, view);
    model->ranks = fg_frames_rank(frames);
}

void fg_model_free(struct fg_model *model)
{
    fg_profile_free(&model->profile);
    free(model->folded);
    free(model->ranks);
    free(model->counted.items);
    *model = (struct fg_model){0};
}
