/* late.h: a sample's Python frames without BPF, from memory that is read a little afterwards.
 *
 * By then the thread has often moved on. But the sample has the evaluator's registers and C stack,
 * which point to the frame and the instruction that it was running. So the function is always the
 * sample's own. Its callers are exact if that frame is still live. Otherwise they are those that
 * the function had when it was last seen live under the same outer evaluator's function, at the
 * same depth if it was, and the stack is approximate. */
#ifndef FG_CPYTHON_LATE_H
#define FG_CPYTHON_LATE_H

#include "runtime/cpython/places.h"

struct fg_cpython_frames {
    struct fg_cpython_frame *items;
    size_t count, capacity;
};

struct fg_cpython_live_frames {
    struct fg_cpython_live_frame *items;
    size_t count, capacity;
};

/* Of one process. A zeroed one needs only its first two fields. */
struct fg_cpython_late {
    struct fg_cpython *python;
    struct fg_cpython_places *places;
    struct fg_map thread_states;               /* by tid */
    struct fg_cpython_live_frames live, check; /* of one thread at one time, from the leaf */
    uint64_t live_thread, live_time;
    struct fg_map seen; /* from a key to its row in `history` */
    struct fg_cpython_live_frames history;
    bool is_too_deep; /* the latest read stopped at FG_CPYTHON_MAX_FRAMES */
};

struct fg_cpython_verdict {
    bool is_exact;
    bool skips_first; /* the innermost evaluator runs no frame yet, or no longer */
};

/* Appends a group of frames for each evaluator, from the leaf. A frame without code is unknown. */
struct fg_cpython_verdict fg_cpython_late_read(struct fg_cpython_late *late,
                                               const struct fg_thread_state *sample,
                                               const struct fg_cpython_evaluator *evaluators,
                                               size_t count, bool is_whole,
                                               struct fg_cpython_frames *frames);

void fg_cpython_late_free(struct fg_cpython_late *late);

#endif
