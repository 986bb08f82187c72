#include "diff/charging.h"

#include "profile/owners.h"
#include "profile/rewrite.h"

static fg_frame_id with_charge(struct fg_frames *frames, fg_frame_id id, bool is_charged)
{
    struct fg_frame frame = fg_frames_get(frames, id);
    frame.flags =
        (uint8_t)((frame.flags & ~FG_FRAME_CHARGED) | (is_charged ? FG_FRAME_CHARGED : 0));
    return fg_frames_intern(frames, frame);
}

/* A frame of system code is charged in the stacks that end in such code, and not in those that it
 * calls back from. So each stack has two images, which are the same if there is nothing to charge.
 */
struct image {
    fg_stack_id plain, charged;
};

void fg_profile_charge_to_program(struct fg_profile *comparison)
{
    struct fg_ownership *owners =
        fg_profile_has_sizes(comparison) ? fg_profile_find_owners(comparison) : NULL;
    if (!owners)
        return;
    struct fg_frames *frames = &comparison->frames;
    size_t count = fg_profile_stack_count(comparison);
    struct image *images = FG_NEW(struct image, count);
    fg_stack_id *targets = FG_NEW(fg_stack_id, count);
    struct fg_stacks stacks;
    fg_stacks_init(&stacks);
    for (fg_stack_id id = 1; id < count; id++) {
        struct fg_stack stack = fg_stacks_get(&comparison->stacks, id);
        struct image parent = images[stack.parent], *own = &images[id];
        fg_stack_id owner = owners[id].owner;
        own->charged = own->plain =
            fg_stacks_child(&stacks, parent.plain, with_charge(frames, stack.frame, false));
        if (owner != FG_ROOT_STACK && owner != id)
            own->charged =
                fg_stacks_child(&stacks, owner == stack.parent ? parent.plain : parent.charged,
                                with_charge(frames, stack.frame, true));
        targets[id] = owners[id].applies ? own->charged : own->plain;
    }
    fg_profile_replace_stacks(comparison, &stacks, targets);
    free(targets);
    free(images);
    free(owners);
}
