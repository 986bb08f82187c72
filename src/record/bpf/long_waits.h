/* long_waits.h: the user stacks of long waits, unwound while the threads still wait.
 *
 * A wait's sample comes at its end. If the process exits then, neither a runtime's frames nor the
 * part of a stack that is deeper than the copy can be read from its memory any more. */
#ifndef FG_BPF_LONG_WAITS_H
#define FG_BPF_LONG_WAITS_H

#include "base/map.h"
#include "record/bpf/protocol.h"
#include "symbol/raw_frame.h"

struct fg_long_wait {
    uint64_t start, read_at;
    struct fg_raw_frames frames; /* none unless the stack was whole */
};

/* A zeroed table is empty. It has at most one wait for each thread. */
struct fg_long_waits {
    struct fg_map by_tid;
};

bool fg_long_waits_has(const struct fg_long_waits *waits, int32_t tid, uint64_t start);

/* Replaces the thread's wait, and takes over the frames. */
void fg_long_waits_put(struct fg_long_waits *waits, int32_t tid, struct fg_long_wait wait);

/* Returns the user frames for a report, or NULL unless its wait lasted until they had been read. */
const struct fg_raw_frames *fg_long_waits_find(const struct fg_long_waits *waits, int32_t tid,
                                               const struct fg_report *report);

void fg_long_waits_forget_thread(struct fg_long_waits *waits, int32_t tid);
void fg_long_waits_free(struct fg_long_waits *waits);

#endif
