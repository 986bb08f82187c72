/* reuse.h: noticing that a runtime has put other code at an address.
 *
 * That is seen only at the next read, so the samples from before then could be of either code. */
#ifndef FG_RUNTIME_REUSE_H
#define FG_RUNTIME_REUSE_H

#include <stdbool.h>
#include <stdint.h>

/* A zeroed one has seen nothing. free(reuse.slots) releases it. */
struct fg_reuse {
    struct fg_reuse_slot *slots;
};

/* Says what is at an address now. Returns false if something else was there shortly before, and the
 * sample at `time` may be of that. */
bool fg_reuse_is_settled(struct fg_reuse *reuse, uint64_t address, uint64_t identity,
                         uint64_t time);

#endif
