/* breakdown.h: a profile summed by module, by thread or by source file. */
#ifndef FG_SUMMARY_BREAKDOWN_H
#define FG_SUMMARY_BREAKDOWN_H

#include "render/options.h"

struct fg_part {
    struct fg_text name; /* empty for the part whose module, thread or file is unknown */
    /* As in the table of functions, waits and allocations are self weight of their owners. */
    uint64_t self;
    uint64_t total; /* a stack counts once, however many of its frames are in the part */
};

/* The heaviest first. free(items) releases it. */
struct fg_breakdown {
    struct fg_part *items;
    size_t count, capacity;
};

void fg_breakdown_build(struct fg_breakdown *breakdown, const struct fg_profile *profile,
                        enum fg_breakdown_key by, enum fg_extent sort_by);

/* "module", "thread" or "file". */
const char *fg_breakdown_key_name(enum fg_breakdown_key by);

#endif
