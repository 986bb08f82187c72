#include "profile/owners.h"

#include "profile/system_code.h"

struct frame_traits {
    uint8_t role, kind;
    bool is_service; /* the kernel or, in a profile of memory, an allocator */
};

/* What a stack passes on to its children, besides its ownership. */
struct context {
    bool is_language_owner, is_in_kernel;
    uint8_t waker_role; /* FG_ROLE_LIBRARY or above while no function of the program is found */
};

struct search {
    const struct fg_profile *profile;
    struct frame_traits *traits;
    struct fg_ownership *owners;
    struct context *contexts;
};

/* Folded text shows its waits only by their states. Without the kernel's frames, it also has no
 * system code that names could tell from the program's. */
static bool has_waits(const struct fg_profile *profile)
{
    const struct fg_frames *frames = &profile->frames;
    bool found = profile->origin.waits, has_states = false;
    for (fg_frame_id id = 1; id < frames->rows.count && !found; id++) {
        found = fg_frames_get(frames, id).flags & FG_FRAME_WAITING;
        has_states |= fg_frames_get(frames, id).kind == FG_KIND_STATE;
    }
    for (fg_frame_id id = 1; id < frames->rows.count && has_states && !found; id++)
        found = fg_role_of(frames, id) >= FG_ROLE_KERNEL;
    return found;
}

static struct fg_frame last_frame(const struct fg_profile *profile, fg_stack_id id)
{
    struct fg_frame frame =
        fg_frames_get(&profile->frames, fg_stacks_get(&profile->stacks, id).frame);
    frame.flags &= (uint8_t)~FG_FRAME_CHARGED;
    return frame;
}

/* A waker's frames run from the leaf to the root, so the first that qualifies is the innermost.
 * Until then the latest one stands in, which in the end is the thread. */
static void follow_waker(struct search *search, fg_stack_id id, struct fg_stack stack)
{
    struct fg_ownership *own = &search->owners[id];
    struct context *context = &search->contexts[id];
    enum fg_role role = search->traits[stack.frame].role;
    bool has_function = own->waker && context->waker_role < FG_ROLE_LIBRARY;
    if (!has_function || role == FG_ROLE_KERNEL_ENTRY ||
        (role == FG_ROLE_LANGUAGE && context->waker_role != FG_ROLE_LANGUAGE) ||
        fg_text_is(fg_frames_name(&search->profile->frames, stack.frame), FG_INTERRUPT)) {
        own->waker = id;
        context->waker_role = (uint8_t)role;
    }
}

static void follow_waiter(struct search *search, fg_stack_id id, struct fg_stack stack)
{
    const struct fg_profile *profile = search->profile;
    struct fg_ownership *own = &search->owners[id];
    struct context *context = &search->contexts[id];
    struct fg_frame frame = last_frame(profile, id);
    struct frame_traits traits = search->traits[stack.frame];
    if (!own->owner && !context->is_in_kernel && traits.is_service &&
        stack.parent != FG_ROOT_STACK && fg_frame_is_function(last_frame(profile, stack.parent)) &&
        !search->traits[fg_stacks_get(&profile->stacks, stack.parent).frame].is_service)
        own->owner = stack.parent;
    context->is_in_kernel |= traits.role == FG_ROLE_KERNEL_ENTRY;
    if (traits.role >= FG_ROLE_LIBRARY || context->is_in_kernel || !fg_frame_is_function(frame)) {
        if (frame.kind != FG_KIND_THREAD)
            own->kind = FG_MAX(own->kind, traits.kind);
        return;
    }
    bool is_language =
        traits.role == FG_ROLE_LANGUAGE ||
        (frame.kind == FG_KIND_INLINED && context->is_language_owner && own->owner == stack.parent);
    own->kind = FG_WAIT_FOR_OTHER;
    own->is_system = context->is_language_owner && !is_language;
    if (!own->is_system) {
        own->owner = id;
        context->is_language_owner = is_language;
    }
}

struct fg_ownership *fg_profile_find_owners(const struct fg_profile *profile)
{
    bool is_memory = profile->unit == FG_UNIT_BYTES;
    if (!is_memory && !has_waits(profile))
        return NULL;
    const struct fg_frames *frames = &profile->frames;
    size_t count = fg_profile_stack_count(profile);
    struct search search = {.profile = profile,
                            .traits = FG_NEW(struct frame_traits, frames->rows.count),
                            .owners = FG_NEW(struct fg_ownership, count),
                            .contexts = FG_NEW(struct context, count)};
    for (fg_frame_id id = 1; id < frames->rows.count; id++) {
        search.traits[id].role = (uint8_t)fg_role_of(frames, id);
        search.traits[id].is_service =
            search.traits[id].role >= FG_ROLE_KERNEL || (is_memory && fg_is_allocator(frames, id));
        search.traits[id].kind =
            is_memory ? 0 : (uint8_t)fg_wait_kind_of(fg_frames_name(frames, id));
    }
    for (fg_stack_id id = 1; id < count; id++) {
        struct fg_stack stack = fg_stacks_get(&profile->stacks, id);
        enum fg_kind kind = fg_frames_get(frames, stack.frame).kind;
        struct fg_ownership *own = &search.owners[id];
        *own = search.owners[stack.parent];
        search.contexts[id] = search.contexts[stack.parent];
        own->is_system = true;
        own->applies = is_memory || kind == FG_KIND_STATE || fg_profile_is_wait(profile, id);
        (kind == FG_KIND_WAKER ? follow_waker : follow_waiter)(&search, id, stack);
    }
    for (fg_stack_id id = 1; id < count; id++) {
        struct fg_ownership *own = &search.owners[id];
        own->kind = is_memory || !own->applies ? FG_NO_WAIT : FG_MAX(own->kind, FG_WAIT_FOR_OTHER);
    }
    free(search.traits);
    free(search.contexts);
    return search.owners;
}
