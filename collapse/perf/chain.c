#include "collapse/perf/chain.h"

enum { DEFAULT_DEPTH_LIMIT = 127 };

static void append(struct fg_addresses *chain, struct fg_cursor addresses)
{
    size_t count = fg_cursor_left(&addresses) / 8;
    fg_vector_reserve(chain, chain->count + count);
    for (size_t i = 0; i < count; i++)
        chain->items[chain->count++] = fg_cursor_u64(&addresses);
}

/* Returns the place of the user's marker, or the chain's length. */
static size_t find_user_part(const struct fg_addresses *chain)
{
    size_t place = 0;
    while (place < chain->count && chain->items[place] != (uint64_t)PERF_CONTEXT_USER &&
           chain->items[place] != FG_CONTEXT_USER_DEFERRED)
        place++;
    return place;
}

bool fg_chain_has_user_part(const struct fg_addresses *chain)
{
    return find_user_part(chain) + 1 < chain->count;
}

/* The hardware's stack of calls has where each came from, and where the last went to. */
static void add_branches(struct fg_addresses *chain, size_t user, struct fg_cursor branches)
{
    bool has_leaf = user + 1 < chain->count;
    chain->count = has_leaf ? user + 2 : user;
    if (!has_leaf)
        fg_vector_push(chain, (uint64_t)PERF_CONTEXT_USER);
    while (fg_cursor_left(&branches)) {
        uint64_t from = fg_cursor_u64(&branches), to = fg_cursor_u64(&branches);
        fg_cursor_u64(&branches);
        if (!has_leaf)
            fg_vector_push(chain, to);
        fg_vector_push(chain, from + 1);
        has_leaf = true;
    }
}

static bool take_snapshot(struct fg_snapshot *snapshot, const struct fg_arch *arch,
                          const struct fg_perf_record *sample)
{
    if (!arch || sample->register_abi != PERF_SAMPLE_REGS_ABI_64)
        return false;
    snapshot->registers.known = 0;
    for (unsigned number = 0; number < arch->register_count; number++) {
        uint64_t value;
        if (fg_perf_record_register(sample, arch->perf_numbers[number], &value))
            fg_registers_set(&snapshot->registers, number, value);
    }
    snapshot->stack.bytes = sample->stack;
    uint64_t counter;
    return fg_registers_get(&snapshot->registers, arch->stack_pointer, &snapshot->stack.start) &&
           fg_registers_get(&snapshot->registers, arch->program_counter, &counter);
}

static bool unwind(struct fg_chain_builder *builder, size_t user,
                   const struct fg_perf_record *sample, struct fg_space *space)
{
    struct fg_addresses *chain = &builder->chain, *walked = &builder->walked;
    struct fg_snapshot snapshot;
    if (!take_snapshot(&snapshot, builder->unwinder.arch, sample))
        return false;
    walked->count = 0;
    for (size_t i = user + 1; i < chain->count; i++)
        fg_vector_push(walked, chain->items[i]);
    snapshot.space = space;
    snapshot.walked = walked->items;
    snapshot.walked_count = walked->count;
    chain->count = user;
    /* In the middle of an exec, the registers are still those of the program that is gone. */
    if (user > 1 &&
        !fg_space_find(space, snapshot.registers.values[builder->unwinder.arch->program_counter]))
        return true;
    fg_vector_push(chain, (uint64_t)PERF_CONTEXT_USER);
    fg_unwind(&builder->unwinder, &snapshot, chain);
    return true;
}

/* On Arm a leaf need not have a frame record, and then only the link register has its caller. */
static void add_leaf_caller(struct fg_chain_builder *builder, size_t user,
                            const struct fg_perf_record *sample, struct fg_space *space)
{
    const struct fg_arch *arch = builder->unwinder.arch;
    struct fg_addresses *chain = &builder->chain;
    uint64_t caller;
    if (!arch || !arch->has_link_register || user + 1 >= chain->count ||
        !fg_perf_record_register(sample, arch->perf_numbers[arch->return_address], &caller))
        return;
    const struct fg_cfi_row *rule =
        fg_unwinder_rule(&builder->unwinder, space, chain->items[user + 1]);
    if (!rule || !fg_cfi_is_leaf(rule, arch))
        return;
    fg_vector_push(chain, 0);
    memmove(chain->items + user + 3, chain->items + user + 2,
            (chain->count - user - 3) * sizeof *chain->items);
    chain->items[user + 2] = caller & arch->address_mask;
}

static uint64_t marker_of(const struct fg_perf_record *sample)
{
    unsigned mode = sample->misc & PERF_RECORD_MISC_CPUMODE_MASK;
    return (uint64_t)(mode == PERF_RECORD_MISC_KERNEL ? PERF_CONTEXT_KERNEL
                      : mode == PERF_RECORD_MISC_USER ? PERF_CONTEXT_USER
                                                      : PERF_CONTEXT_HV);
}

static size_t count_frames(const struct fg_addresses *chain)
{
    size_t frames = 0;
    for (size_t i = 0; i < chain->count; i++)
        frames += !fg_is_context_marker(chain->items[i]);
    return frames;
}

/* In code without frame pointers the kernel's walk ends at once, or goes astray. */
static bool lacks_callers(const struct fg_addresses *chain, size_t user, struct fg_space *space)
{
    if (user + 1 >= chain->count || fg_vector_last(chain) == FG_CUT_ADDRESS)
        return false;
    return user + 2 == chain->count || !fg_space_find(space, chain->items[user + 2]);
}

static void add_user_part(struct fg_chain_builder *builder, size_t user,
                          const struct fg_perf_record *sample, struct fg_space *space)
{
    const struct perf_event_attr *attr = &sample->event->attr;
    struct fg_addresses *chain = &builder->chain;
    if (attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK &&
        fg_cursor_left(&sample->branches)) {
        add_branches(chain, user, sample->branches);
    } else if (attr->sample_type & PERF_SAMPLE_STACK_USER && sample->register_abi) {
        builder->not_unwound += !unwind(builder, user, sample, space);
    } else {
        size_t limit = attr->sample_max_stack ? attr->sample_max_stack : DEFAULT_DEPTH_LIMIT;
        builder->at_depth_limit += chain->count >= limit && count_frames(chain) == limit;
        add_leaf_caller(builder, user, sample, space);
        builder->without_callers += lacks_callers(chain, user, space);
    }
}

void fg_chain_build(struct fg_chain_builder *builder, const struct fg_perf_record *sample,
                    struct fg_space *space)
{
    struct fg_addresses *chain = &builder->chain;
    chain->count = 0;
    struct fg_cursor start = sample->chain;
    if (fg_cursor_left(&start) && !fg_is_context_marker(fg_cursor_u64(&start)))
        fg_vector_push(chain, marker_of(sample));
    append(chain, sample->chain);
    size_t user = find_user_part(chain);
    if (user + 1 < chain->count && chain->items[user] == FG_CONTEXT_USER_DEFERRED) {
        chain->count = user;
        return;
    }
    add_user_part(builder, user, sample, space);
    if (chain->count <= 2 && !count_frames(chain) && sample->fields & PERF_SAMPLE_IP) {
        chain->count = 0;
        fg_vector_push(chain, marker_of(sample));
        fg_vector_push(chain, sample->ip);
    }
}

void fg_chain_complete(struct fg_chain_builder *builder, struct fg_cursor addresses)
{
    fg_vector_push(&builder->chain, (uint64_t)PERF_CONTEXT_USER);
    append(&builder->chain, addresses);
}

void fg_chain_builder_free(struct fg_chain_builder *builder)
{
    free(builder->chain.items);
    free(builder->walked.items);
}
