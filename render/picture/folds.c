#include "render/picture/folds.h"

#include "profile/owners.h"
#include "render/picture/color.h"
#include "render/picture/links.h"

enum { MIN_RUN = 3, STRAY_ONE_IN = 500, LEAF_ROWS = 3 };

struct folder {
    const struct fg_subject *subject;
    const struct fg_shades *shades;
    uint64_t *after, *before; /* each stack's totals */
    fg_stack_id *successors;  /* the child that each stack leads on to, or FG_ROOT_STACK */
    bool *is_owner;           /* by frame */
};

static bool is_nearly_all(const uint64_t *totals, fg_stack_id part, fg_stack_id whole)
{
    return totals[whole] - totals[part] <= totals[whole] / STRAY_ONE_IN;
}

static void find_successors(struct folder *folder)
{
    const struct fg_profile *profile = folder->subject->profile;
    size_t count = fg_profile_stack_count(profile);
    folder->successors = FG_NEW(fg_stack_id, count);
    for (fg_stack_id id = FG_ROOT_STACK + 1; id < count; id++) {
        fg_stack_id parent = fg_stacks_get(&profile->stacks, id).parent;
        if ((folder->after[id] || folder->before[id]) && is_nearly_all(folder->after, id, parent) &&
            is_nearly_all(folder->before, id, parent))
            folder->successors[parent] = id;
    }
    /* A branch that changed is no stray, however thin it is. */
    for (fg_stack_id id = FG_ROOT_STACK + 1; folder->shades && id < count; id++) {
        fg_stack_id *successor = &folder->successors[fg_stacks_get(&profile->stacks, id).parent];
        if (*successor != id && folder->shades->real[FG_TOTAL][id] != FG_RAMP_MIDDLE)
            *successor = FG_ROOT_STACK;
    }
}

static bool *mark_owners(const struct fg_profile *profile)
{
    bool *is_owner = FG_NEW(bool, profile->frames.rows.count);
    struct fg_ownership *owners = fg_profile_find_owners(profile);
    for (fg_stack_id id = 0; owners && id < fg_profile_stack_count(profile); id++) {
        if (owners[id].applies && owners[id].owner && fg_profile_counts(profile, id))
            is_owner[fg_stacks_get(&profile->stacks, owners[id].owner).frame] = true;
    }
    free(owners);
    return is_owner;
}

/* Whether its box has a colour, or is marked as new or removed. Only such a box has a callout. */
static bool shows_change(const struct folder *folder, fg_stack_id stack)
{
    const struct fg_shades *shades = folder->shades;
    bool is_one_sided = !folder->after[stack] != !folder->before[stack];
    return shades && (shades->real[FG_SELF][stack] != FG_RAMP_MIDDLE ||
                      (shades->real[FG_TOTAL][stack] != FG_RAMP_MIDDLE && is_one_sided));
}

static bool is_near_root(const struct fg_stacks *stacks, fg_stack_id stack)
{
    for (int row = 0; row < LEAF_ROWS && stack != FG_ROOT_STACK; row++)
        stack = fg_stacks_get(stacks, stack).parent;
    return stack == FG_ROOT_STACK;
}

static bool can_fold(const struct folder *folder, fg_stack_id stack)
{
    const struct fg_profile *profile = folder->subject->profile;
    const struct fg_render_options *options = folder->subject->options;
    fg_frame_id frame = fg_stacks_get(&profile->stacks, stack).frame;
    return folder->successors[stack] && !folder->is_owner[frame] &&
           fg_frames_get(&profile->frames, frame).kind != FG_KIND_THREAD &&
           !(options->reverse && is_near_root(&profile->stacks, stack)) &&
           !shows_change(folder, stack) && !fg_links_find(options->links, &profile->frames, frame);
}

static uint32_t *count_frames(const struct folder *folder)
{
    const struct fg_stacks *stacks = &folder->subject->profile->stacks;
    size_t count = fg_profile_stack_count(folder->subject->profile);
    uint32_t *run = FG_NEW(uint32_t, count); /* its length from each stack on */
    for (fg_stack_id id = (fg_stack_id)count; --id != FG_ROOT_STACK;)
        run[id] = can_fold(folder, id) ? run[folder->successors[id]] + 1 : 0;

    uint32_t *frames = FG_NEW(uint32_t, count);
    frames[FG_ROOT_STACK] = 1;
    for (fg_stack_id id = FG_ROOT_STACK + 1; id < count; id++) {
        if (!frames[fg_stacks_get(stacks, id).parent])
            continue;
        uint32_t length = run[id] < MIN_RUN ? 1 : run[id];
        fg_stack_id last = id;
        for (uint32_t i = 1; i < length; i++)
            last = folder->successors[last];
        frames[last] = length;
    }
    free(run);
    return frames;
}

uint32_t *fg_folds_find(const struct fg_subject *subject, const struct fg_profile *unreversed,
                        const struct fg_shades *shades)
{
    /* Without the viewer, an SVG's boxes are all that is left of the profile. In a flame chart a
     * stack has many boxes, each with children of its own. */
    const struct fg_render_options *options = subject->options;
    if (options->min_width.given || options->no_javascript || options->chart)
        return NULL;
    const struct fg_profile *profile = subject->profile;
    struct folder folder = {
        .subject = subject,
        .shades = shades,
        .after = fg_profile_totals(profile, &profile->columns[FG_WEIGHTS]),
        .before = fg_profile_totals(profile, &profile->columns[FG_BASELINE_WEIGHTS]),
        .is_owner = mark_owners(unreversed),
    };
    find_successors(&folder);
    uint32_t *frames = count_frames(&folder);
    free(folder.after);
    free(folder.before);
    free(folder.successors);
    free(folder.is_owner);
    return frames;
}
