#include "profile/butterfly.h"

#include "profile/rewrite.h"

static bool is_frame_of(const struct fg_frames *frames, fg_frame_id id,
                        const struct fg_function *function)
{
    return fg_frame_is_function(fg_frames_get(frames, id)) &&
           fg_text_equal(fg_frames_name(frames, id), function->name) &&
           fg_text_equal(fg_frames_module(frames, id), function->module);
}

/* A function has a frame for each of its kinds, such as inlined. The first by rank stands for all.
 * Returns FG_ROOT_FRAME if it has none. */
static fg_frame_id find_frame(const struct fg_frames *frames, const uint32_t *ranks,
                              const struct fg_function *function)
{
    fg_frame_id first = FG_ROOT_FRAME;
    for (fg_frame_id id = 1; id < frames->rows.count; id++) {
        if (is_frame_of(frames, id, function) && (!first || ranks[id] < ranks[first]))
            first = id;
    }
    return first;
}

/* Extends `path` by the frames of `stack`, from its leaf to its root. */
static fg_stack_id add_reversed(struct fg_stacks *to, fg_stack_id path,
                                const struct fg_stacks *from, fg_stack_id stack)
{
    for (; stack != FG_ROOT_STACK; stack = fg_stacks_get(from, stack).parent)
        path = fg_stacks_child(to, path, fg_stacks_get(from, stack).frame);
    return path;
}

static void move_stacks(struct fg_wing *wing, const struct fg_profile *profile,
                        const struct fg_function *function, enum fg_direction direction)
{
    struct fg_stacks *stacks = &wing->profile.stacks;
    fg_stack_id *targets = FG_NEW(fg_stack_id, fg_profile_stack_count(profile));
    targets[FG_ROOT_STACK] = FG_NO_STACK;
    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++) {
        struct fg_stack stack = fg_stacks_get(&profile->stacks, id);
        fg_stack_id above = targets[stack.parent];
        if (above != FG_NO_STACK)
            targets[id] =
                direction == FG_CALLERS ? above : fg_stacks_child(stacks, above, stack.frame);
        else if (!is_frame_of(&profile->frames, stack.frame, function))
            targets[id] = FG_NO_STACK;
        else if (direction == FG_CALLERS)
            targets[id] = add_reversed(stacks, wing->function, &profile->stacks, stack.parent);
        else
            targets[id] = wing->function;
    }
    struct fg_profile without_times = *profile;
    without_times.timeline.count = 0;
    fg_profile_remap_counts(&wing->profile, &without_times, targets);
    free(targets);
}

static int by_weight(const void *left, const void *right, void *context)
{
    const struct fg_neighbor *a = left, *b = right;
    const uint32_t *ranks = context;
    int order = FG_COMPARE(b->total[FG_WEIGHTS], a->total[FG_WEIGHTS]);
    return order ? order : FG_COMPARE(ranks[a->frame], ranks[b->frame]);
}

static void list_neighbors(struct fg_wing *wing, uint32_t *ranks)
{
    const struct fg_profile *profile = &wing->profile;
    uint64_t *totals[FG_COLUMN_COUNT];
    for (size_t column = 0; column < FG_COLUMN_COUNT; column++)
        totals[column] = fg_profile_totals(profile, &profile->columns[column]);
    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++) {
        struct fg_stack stack = fg_stacks_get(&profile->stacks, id);
        if (stack.parent != wing->function)
            continue;
        struct fg_neighbor neighbor = {.frame = stack.frame};
        for (size_t column = 0; column < FG_COLUMN_COUNT; column++)
            neighbor.total[column] = totals[column][id];
        if (neighbor.total[FG_WEIGHTS] || neighbor.total[FG_BASELINE_WEIGHTS])
            fg_vector_push(&wing->neighbors, neighbor);
    }
    for (size_t column = 0; column < FG_COLUMN_COUNT; column++)
        free(totals[column]);
    if (wing->neighbors.count)
        qsort_r(wing->neighbors.items, wing->neighbors.count, sizeof *wing->neighbors.items,
                by_weight, ranks);
}

void fg_wing_build(struct fg_wing *wing, const struct fg_profile *profile,
                   const struct fg_function *function, enum fg_direction direction)
{
    *wing = (struct fg_wing){.function = FG_ROOT_STACK};
    fg_profile_copy_frames(&wing->profile, profile);
    uint32_t *ranks = fg_frames_rank(&profile->frames);
    fg_frame_id frame = find_frame(&profile->frames, ranks, function);
    if (frame != FG_ROOT_FRAME) {
        wing->function = fg_stacks_child(&wing->profile.stacks, FG_ROOT_STACK, frame);
        move_stacks(wing, profile, function, direction);
        list_neighbors(wing, ranks);
    }
    free(ranks);
}

void fg_wing_free(struct fg_wing *wing)
{
    fg_profile_free(&wing->profile);
    free(wing->neighbors.items);
}
