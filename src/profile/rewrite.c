#include "profile/rewrite.h"

#include "base/buffer.h"
#include "profile/calls.h"
#include "profile/run.h"

static struct fg_column remap_column(const struct fg_column *column, const fg_stack_id *targets)
{
    struct fg_column moved = {.overflowed = column->overflowed};
    fg_vector_reserve(&moved, column->count);
    for (size_t id = 0; id < column->count; id++) {
        if (column->items[id] && targets[id] != FG_NO_STACK)
            fg_column_add(&moved, targets[id], column->items[id]);
    }
    return moved;
}

/* Returns how many samples are kept. `to` may be `from`. */
static size_t remap_timeline(struct fg_timed_sample *to, const struct fg_timed_sample *from,
                             size_t count, const fg_stack_id *targets)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        struct fg_timed_sample sample = from[i];
        if ((sample.stack = targets[sample.stack]) != FG_NO_STACK)
            to[kept++] = sample;
    }
    return kept;
}

void fg_profile_remap_counts(struct fg_profile *to, const struct fg_profile *from,
                             const fg_stack_id *targets)
{
    for (size_t i = 0; i < FG_COLUMN_COUNT; i++)
        to->columns[i] = remap_column(&from->columns[i], targets);
    for (size_t i = 0; i < from->runs.count; i++)
        fg_vector_push(&to->runs, fg_run_remap(&from->runs.items[i], targets));
    fg_vector_reserve(&to->timeline, from->timeline.count);
    to->timeline.count =
        remap_timeline(to->timeline.items, from->timeline.items, from->timeline.count, targets);
}

void fg_profile_replace_stacks(struct fg_profile *profile, struct fg_stacks *stacks,
                               const fg_stack_id *targets)
{
    fg_profile_drop_calls_of_stacks(profile, targets);
    fg_stacks_free(&profile->stacks);
    profile->stacks = *stacks;
    for (size_t i = 0; i < FG_COLUMN_COUNT; i++) {
        struct fg_column old = profile->columns[i];
        profile->columns[i] = remap_column(&old, targets);
        fg_column_clear(&old);
    }
    for (size_t i = 0; i < profile->runs.count; i++) {
        struct fg_run old = profile->runs.items[i];
        profile->runs.items[i] = fg_run_remap(&old, targets);
        free(old.entries.items);
    }
    struct fg_timed_sample *samples = profile->timeline.items;
    profile->timeline.count = remap_timeline(samples, samples, profile->timeline.count, targets);
}

fg_frame_id fg_frames_add_hidden(struct fg_frames *frames)
{
    return fg_frames_add(frames, FG_TEXT("[hidden]"), FG_TEXT(""), FG_KIND_NATIVE, 0);
}

/* `count` is that of the targets. */
static void keep_hidden(struct fg_frames *frames, struct fg_stacks *stacks, fg_stack_id *targets,
                        size_t count)
{
    for (fg_stack_id id = 1; id < count; id++) {
        if (targets[id] == FG_ROOT_STACK)
            targets[id] = fg_stacks_child(stacks, FG_ROOT_STACK, fg_frames_add_hidden(frames));
    }
}

void fg_profile_trim_stacks(struct fg_profile *profile, struct fg_stacks *stacks,
                            fg_stack_id *targets)
{
    keep_hidden(&profile->frames, stacks, targets, fg_profile_stack_count(profile));
    fg_profile_replace_stacks(profile, stacks, targets);
}

/* `replacements` may be NULL, and `root` FG_ROOT_FRAME, for no change. */
static void replace_frames(struct fg_profile *profile, const fg_frame_id *replacements,
                           fg_frame_id root)
{
    struct fg_stacks stacks;
    fg_stacks_init(&stacks);
    fg_stack_id base = root ? fg_stacks_child(&stacks, FG_ROOT_STACK, root) : FG_ROOT_STACK;
    fg_stack_id *targets = fg_stacks_import(&stacks, base, &profile->stacks, replacements);
    fg_profile_trim_stacks(profile, &stacks, targets);
    free(targets);
}

void fg_profile_map_frames(struct fg_profile *profile,
                           fg_frame_id (*replace)(struct fg_frames *, fg_frame_id, void *context),
                           void *context)
{
    size_t count = profile->frames.rows.count;
    fg_frame_id *replacements = FG_NEW(fg_frame_id, count);
    bool changed = false;
    for (fg_frame_id id = 1; id < count; id++) {
        replacements[id] = replace(&profile->frames, id, context);
        changed |= replacements[id] != id;
    }
    fg_profile_map_calls(profile, replacements);
    if (changed)
        replace_frames(profile, replacements, FG_ROOT_FRAME);
    free(replacements);
}

void fg_profile_add_root(struct fg_profile *profile, struct fg_text name)
{
    struct fg_buffer foldable = {0};
    fg_add_foldable(&foldable, name);
    replace_frames(
        profile, NULL,
        fg_frames_add(&profile->frames, fg_buffer_text(&foldable), FG_TEXT(""), FG_KIND_THREAD, 0));
    fg_buffer_free(&foldable);
}

void fg_profile_copy_frames(struct fg_profile *copy, const struct fg_profile *profile)
{
    fg_profile_init(copy);
    for (fg_frame_id id = 1; id < profile->frames.rows.count; id++)
        fg_frames_import(&copy->frames, &profile->frames, id);
    copy->unit = profile->unit;
    copy->decimals = profile->decimals;
    copy->is_comparison = profile->is_comparison;
    fg_builds_copy(&copy->builds, &profile->builds);
    copy->origin.start = profile->origin.start;
    copy->origin.skipped = profile->origin.skipped;
    copy->origin.joined = profile->origin.joined;
    for (size_t i = 0; i < profile->origin.gaps.count; i++)
        fg_vector_push(&copy->origin.gaps, profile->origin.gaps.items[i]);
    copy->origin.judged = profile->origin.judged;
    copy->origin.waits = profile->origin.waits;
    copy->origin.event = profile->origin.event ? fg_format("%s", profile->origin.event) : NULL;
}

void fg_profile_copy_stacks(struct fg_profile *copy, const struct fg_profile *profile,
                            const fg_frame_id *replacements)
{
    fg_stack_id *targets =
        fg_stacks_import(&copy->stacks, FG_ROOT_STACK, &profile->stacks, replacements);
    keep_hidden(&copy->frames, &copy->stacks, targets, fg_profile_stack_count(profile));
    fg_profile_remap_counts(copy, profile, targets);
    for (size_t i = 0; i < profile->calls.count; i++)
        fg_vector_push(&copy->calls, profile->calls.items[i]);
    if (replacements)
        fg_profile_map_calls(copy, replacements);
    for (size_t i = 0; i < profile->levels.count; i++)
        fg_vector_push(&copy->levels, profile->levels.items[i]);
    free(targets);
}

void fg_profile_copy(struct fg_profile *copy, const struct fg_profile *profile)
{
    fg_profile_copy_frames(copy, profile);
    fg_profile_copy_stacks(copy, profile, NULL);
}

void fg_profile_reverse(struct fg_profile *reversed, const struct fg_profile *profile)
{
    fg_profile_copy_frames(reversed, profile);
    fg_stack_id *targets = FG_NEW(fg_stack_id, fg_profile_stack_count(profile));
    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++) {
        if (!fg_profile_counts(profile, id))
            continue;
        for (fg_stack_id at = id; at != FG_ROOT_STACK;) {
            struct fg_stack stack = fg_stacks_get(&profile->stacks, at);
            targets[id] = fg_stacks_child(&reversed->stacks, targets[id], stack.frame);
            at = stack.parent;
        }
    }
    fg_profile_remap_counts(reversed, profile, targets);
    free(targets);
}
