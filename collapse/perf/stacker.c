#include "collapse/perf/stacker.h"

#include "collapse/perf/chain.h"

enum context { IN_USER, IN_KERNEL, ELSEWHERE };

struct fg_step {
    uint64_t address;
    enum context context;
    fg_stack_id stack;
};

/* The first address of each context is where the thread was, and the others lie after a call. */
static void list_steps(struct fg_stacker *stacker, const struct fg_addresses *chain)
{
    fg_vector_reserve(&stacker->steps, chain->count);
    size_t count = 0;
    enum context context = IN_USER;
    bool is_first = true;
    for (size_t i = 0; i < chain->count; i++) {
        uint64_t address = chain->items[i];
        if (!fg_is_context_marker(address))
            stacker->steps.items[count++] = (struct fg_step){
                address - (!is_first && address && address != FG_CUT_ADDRESS), context};
        else
            context = address == (uint64_t)PERF_CONTEXT_USER     ? IN_USER
                      : address == (uint64_t)PERF_CONTEXT_KERNEL ? IN_KERNEL
                                                                 : ELSEWHERE;
        is_first = fg_is_context_marker(address);
    }
    stacker->steps.count = count;
}

static fg_stack_id extend(struct fg_stacker *stacker, fg_stack_id stack, struct fg_step step,
                          struct fg_space *space, uint64_t time)
{
    struct fg_profile *profile = stacker->sites->profile;
    if (step.address == FG_CUT_ADDRESS)
        return fg_stacks_child(&profile->stacks, stack,
                               fg_frames_add_spelled(&profile->frames, FG_TEXT(FG_TRUNCATED)));
    const struct fg_mapping *mapping =
        step.context == ELSEWHERE
            ? NULL
            : fg_space_find(step.context == IN_USER ? space : &stacker->tasks->kernel,
                            step.address);
    return fg_sites_extend(stacker->sites, stack, mapping, step.address, step.context == IN_KERNEL,
                           time);
}

fg_stack_id fg_stacker_stack(struct fg_stacker *stacker, fg_stack_id base,
                             const struct fg_addresses *chain, struct fg_space *space, int32_t tid,
                             uint64_t time)
{
    list_steps(stacker, chain);
    struct fg_last_chain *last = &stacker->last[(uint32_t)tid % FG_LAST_CHAINS];
    bool is_current = last->space == space && last->base == base &&
                      last->changes == stacker->tasks->changes && !stacker->sites->vary;
    size_t shared = 0, left = stacker->steps.count;
    for (; is_current && left && shared < last->steps.count; shared++, left--) {
        struct fg_step step = stacker->steps.items[left - 1], before = last->steps.items[shared];
        if (step.address != before.address || step.context != before.context)
            break;
    }
    *last = (struct fg_last_chain){
        space, base, stacker->tasks->changes, {last->steps.items, shared, last->steps.capacity}};
    fg_stack_id stack = shared ? fg_vector_last(&last->steps).stack : base;
    while (left) {
        struct fg_step step = stacker->steps.items[--left];
        stack = step.stack = extend(stacker, stack, step, space, time);
        fg_vector_push(&last->steps, step);
    }
    return stack;
}

void fg_stacker_free(struct fg_stacker *stacker)
{
    for (size_t i = 0; i < FG_LAST_CHAINS; i++)
        free(stacker->last[i].steps.items);
    free(stacker->steps.items);
}
