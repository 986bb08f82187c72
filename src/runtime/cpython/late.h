/* late.h: a sample's Python frames without BPF, from memory that is read a little afterwards.
 *
 * By then the thread has often moved on. But the sample has the evaluator's registers and C stack,
 * which point to the frame and the instruction that it was running. So the function is always the
 * sample's own. Its callers are exact if that frame is still live. Otherwise they are those that
 * the function had when it was last seen live at the same depth, and the stack is approximate. */
#ifndef FG_CPYTHON_LATE_H
#define FG_CPYTHON_LATE_H

#include "runtime/cpython/code.h"

/* One call of the evaluator in a sample. */
struct fg_cpython_evaluator {
    size_t index; /* among the walk's frames */
    struct fg_registers registers;
    uint64_t frame_end; /* of its C frame; 0 if unknown */
};

struct fg_cpython_frames {
    struct fg_cpython_frame *items;
    size_t count, capacity;
};

/* A place is one of the evaluator's registers, or a word of its C frame counted from the end. */
enum { FG_CPYTHON_REGISTER_PLACES = 16, FG_CPYTHON_PLACES = 128 };

/* Where one build keeps those two pointers. That is the compiler's choice, so it is learnt from the
 * samples whose frames are still live. A zeroed one knows nothing. */
struct fg_cpython_places {
    uint32_t frame_votes[FG_CPYTHON_PLACES], instruction_votes[FG_CPYTHON_PLACES];
    uint32_t rounds;
    size_t frame, instruction;
};

struct fg_cpython_live_frame;

/* Of one process. A zeroed one needs only its first two fields. */
struct fg_cpython_late {
    struct fg_cpython *python;
    struct fg_cpython_places *places;
    struct fg_map thread_states; /* by tid */
    FG_VECTOR(struct fg_cpython_live_frame) live; /* of the thread in hand, from the leaf */
    struct fg_map seen;                           /* from a frame's key to its row in `history` */
    FG_VECTOR(struct fg_cpython_live_frame) history;
};

/* Appends a group of frames for each evaluator, from the leaf. A frame without code is unknown.
 * Returns whether all are exact. */
bool fg_cpython_late_read(struct fg_cpython_late *late, const struct fg_thread_state *sample,
                          const struct fg_cpython_evaluator *evaluators, size_t count,
                          struct fg_cpython_frames *frames);

void fg_cpython_late_free(struct fg_cpython_late *late);

#endif
