#include "collapse/perf/stacker.h"

#include "collapse/perf/chain.h"

enum { KNOWN_STEPS = 1 << 14 };

struct fg_step {
    uint64_t address;
    struct fg_space *space; /* NULL in a guest or a hypervisor */
};

/* Most steps were taken lately from the same stack, and then need no search for their mapping,
 * their frames or the stack that those make. */
struct fg_known_step {
    uint64_t address, version;
    fg_stack_id from, to;
};

/* The first address of each context is where the thread was, and the others lie after a call. */
static void list_steps(struct fg_stacker *stacker, const struct fg_addresses *chain,
                       struct fg_space *user)
{
    fg_vector_reserve(&stacker->steps, chain->count);
    size_t count = 0;
    struct fg_space *space = user;
    bool is_first = true;
    for (size_t i = 0; i < chain->count; i++) {
        uint64_t address = chain->items[i];
        if (!fg_is_context_marker(address))
            stacker->steps.items[count++] = (struct fg_step){
                address - (!is_first && address && address != FG_CUT_ADDRESS), space};
        else
            space = address == (uint64_t)PERF_CONTEXT_USER     ? user
                    : address == (uint64_t)PERF_CONTEXT_KERNEL ? &stacker->tasks->kernel
                                                               : NULL;
        is_first = fg_is_context_marker(address);
    }
    stacker->steps.count = count;
}

static fg_stack_id extend(struct fg_stacker *stacker, fg_stack_id stack, struct fg_step step,
                          uint64_t time)
{
    struct fg_profile *profile = stacker->sites->profile;
    if (step.address == FG_CUT_ADDRESS)
        return fg_stacks_child(&profile->stacks, stack,
                               fg_frames_add_spelled(&profile->frames, FG_TEXT(FG_TRUNCATED)));
    const struct fg_mapping *mapping = step.space ? fg_space_find(step.space, step.address) : NULL;
    return fg_sites_extend(stacker->sites, stack, mapping, step.address,
                           step.space == &stacker->tasks->kernel, time);
}

fg_stack_id fg_stacker_stack(struct fg_stacker *stacker, fg_stack_id base,
                             const struct fg_addresses *chain, struct fg_space *space,
                             uint64_t time)
{
    if (!stacker->known)
        stacker->known = FG_NEW(struct fg_known_step, KNOWN_STEPS);
    list_steps(stacker, chain, space);
    fg_stack_id stack = base;
    for (size_t i = stacker->steps.count; i--;) {
        struct fg_step step = stacker->steps.items[i];
        uint64_t version = step.space && !stacker->sites->vary ? step.space->version : 0;
        struct fg_known_step *known =
            &stacker->known[(step.address + 97 * (uint64_t)stack) % KNOWN_STEPS];
        if (!version || known->version != version || known->address != step.address ||
            known->from != stack)
            *known = (struct fg_known_step){step.address, version, stack,
                                            extend(stacker, stack, step, time)};
        stack = known->to;
    }
    return stack;
}

void fg_stacker_free(struct fg_stacker *stacker)
{
    free(stacker->known);
    free(stacker->steps.items);
}
