/* chain.h: a sample's call chain, from whichever of the ways to record one it has. */
#ifndef FG_CALL_CHAIN_H
#define FG_CALL_CHAIN_H

#include "collapse/perf/record.h"
#include "unwind/walker.h"

/* A zeroed builder needs only its unwinder set up, whose arch may be NULL. */
struct fg_chain_builder {
    struct fg_unwinder unwinder;
    struct fg_addresses
        chain; /* as the kernel writes one: leaf first, with PERF_CONTEXT_ markers */
    struct fg_addresses walked;
    uint64_t at_depth_limit, not_unwound, without_callers;
};

static inline bool fg_is_context_marker(uint64_t address)
{
    return address >= (uint64_t)PERF_CONTEXT_MAX;
}

void fg_chain_build(struct fg_chain_builder *builder, const struct fg_perf_record *sample,
                    struct fg_space *space);

bool fg_chain_has_user_part(const struct fg_addresses *chain);

/* Appends the user's part to a deferred chain. */
void fg_chain_complete(struct fg_chain_builder *builder, struct fg_cursor addresses);

void fg_chain_builder_free(struct fg_chain_builder *builder);

#endif
