#include "record/bpf/allocators.h"

#include "record/probes/instructions.h"

static const char *const names[] = {"malloc",  "valloc",   "pvalloc",       "calloc",
                                    "realloc", "memalign", "aligned_alloc", "posix_memalign",
                                    "mmap",    "free",     "munmap",        NULL};

static const enum fg_probe_role roles[FG_COUNT(names) - 1] = {
    FG_ROLE_MALLOC,  FG_ROLE_MALLOC,   FG_ROLE_MALLOC,   FG_ROLE_CALLOC,
    FG_ROLE_REALLOC, FG_ROLE_MEMALIGN, FG_ROLE_MEMALIGN, FG_ROLE_POSIX_MEMALIGN,
    FG_ROLE_MMAP,    FG_ROLE_FREE,     FG_ROLE_MUNMAP};

/* A return probe must be on the first instruction, so the entry's probe shares that trap. */
static bool add_function(void *context, size_t index, struct fg_probe_site entry,
                         struct fg_error *error)
{
    struct fg_uprobes *uprobes = context;
    enum fg_probe_role role = roles[index];
    if (role < FG_ROLE_ALLOCATED)
        return fg_uprobes_add(uprobes, role, entry, error) &&
               fg_uprobes_add(uprobes, FG_ROLE_ALLOCATED, entry, error);
    return uprobes->plan->options->allocations != FG_LIVE_ALLOCATIONS ||
           fg_uprobes_add(uprobes, role, fg_cheapest_entry(entry), error);
}

bool fg_add_allocator_probes(struct fg_uprobes *uprobes, struct fg_probes *found,
                             struct fg_error *error)
{
    return fg_visit_allocators(found, uprobes->plan, names, add_function, uprobes, error);
}
