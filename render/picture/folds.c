#include "render/picture/folds.h"

#include "render/picture/color.h"
#include "render/picture/links.h"

enum { MIN_RUN = 3 };

/* Where a stack has weight: of its own on either side, and with its descendants on each side. */
struct usage {
    bool has_self, has_after, has_before;
    uint32_t children; /* those with weight */
};

static struct usage *find_usage(const struct fg_profile *profile)
{
    struct usage *all = FG_NEW(struct usage, fg_profile_stack_count(profile));
    for (fg_stack_id id = (fg_stack_id)fg_profile_stack_count(profile); --id != FG_ROOT_STACK;) {
        struct usage *own = &all[id], *parent = &all[fg_stacks_get(&profile->stacks, id).parent];
        bool after = fg_column_get(&profile->columns[FG_WEIGHTS], id),
             before = fg_column_get(&profile->columns[FG_BASELINE_WEIGHTS], id);
        own->has_self = after || before;
        own->has_after |= after;
        own->has_before |= before;
        parent->has_after |= own->has_after;
        parent->has_before |= own->has_before;
        parent->children += own->has_after || own->has_before;
    }
    return all;
}

/* Whether its box has a colour, or is marked as new or removed. Only such a box has a callout. */
static bool shows_change(const struct fg_shades *shades, fg_stack_id stack, struct usage usage)
{
    return shades->real[FG_SELF][stack] != FG_RAMP_MIDDLE ||
           (shades->real[FG_TOTAL][stack] != FG_RAMP_MIDDLE && usage.has_after != usage.has_before);
}

static bool can_fold(const struct fg_subject *subject, const struct fg_shades *shades,
                     fg_stack_id stack, struct usage usage)
{
    const struct fg_frames *frames = &subject->profile->frames;
    fg_frame_id frame = fg_stacks_get(&subject->profile->stacks, stack).frame;
    return usage.children == 1 && !usage.has_self &&
           fg_frames_get(frames, frame).kind != FG_KIND_THREAD &&
           !(shades && shows_change(shades, stack, usage)) &&
           !fg_links_find(subject->options->links, frames, frame);
}

uint32_t *fg_folds_find(const struct fg_subject *subject, const struct fg_shades *shades)
{
    /* Without the viewer, an SVG's boxes are all that is left of the profile. In a flame chart a
     * stack has many boxes, each with children of its own. */
    const struct fg_render_options *options = subject->options;
    if (options->min_width.given || options->no_javascript || options->chart)
        return NULL;
    const struct fg_stacks *stacks = &subject->profile->stacks;
    size_t count = fg_profile_stack_count(subject->profile);
    struct usage *usage = find_usage(subject->profile);
    uint32_t *run = FG_NEW(uint32_t, count); /* its length so far, up to and with each stack */
    uint32_t *frames = FG_NEW(uint32_t, count);
    frames[FG_ROOT_STACK] = 1;
    for (fg_stack_id id = FG_ROOT_STACK + 1; id < count; id++) {
        fg_stack_id parent = fg_stacks_get(stacks, id).parent;
        run[id] = can_fold(subject, shades, id, usage[id]) ? run[parent] + 1 : 0;
        frames[id] = run[id] < MIN_RUN ? 1 : run[id];
        /* The row takes the place of those that the run had until now. */
        for (; frames[id] > 1 && run[parent] && frames[parent];
             parent = fg_stacks_get(stacks, parent).parent)
            frames[parent] = 0;
    }
    free(run);
    free(usage);
    return frames;
}
