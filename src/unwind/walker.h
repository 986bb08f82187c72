/* walker.h: from a thread's registers and a copy of its stack to its raw frames. */
#ifndef FG_UNWIND_WALKER_H
#define FG_UNWIND_WALKER_H

#include "unwind/unwinder.h"

enum fg_step {
    FG_STEP_TO_CALLER, /* the registers are now the caller's */
    FG_STEP_AT_ROOT,
    FG_STEP_FAILED,
    FG_STEP_NATIVE, /* the frame is left to call-frame information and frame pointers */
};

struct fg_thread_state {
    int32_t tid;
    uint64_t time;
    struct fg_registers registers;
    struct fg_stack_copy stack;
    /* The kernel's own walk of frame pointers: the program counter, then return addresses, as
     * 64-bit words. It may be empty. */
    struct fg_cursor frame_pointer_chain;
};

/* A walk in progress, as a language runtime sees it. */
struct fg_walk {
    const struct fg_thread_state *thread;
    struct fg_registers registers; /* of the frame that is next */
    bool was_interrupted;          /* their program counter is exact, and not a return address */
    struct fg_raw_frames *frames;
    unsigned defects; /* enum fg_stack_defect */
};

/* Unwinds the frames that only a language runtime understands. `step` is offered each native frame
 * first, perhaps more than once. It either appends frames in its place, or changes nothing and
 * returns FG_STEP_NATIVE. `finish` comes last, before a truncation is marked, and may insert frames
 * anywhere. */
struct fg_stepper {
    enum fg_step (*step)(void *context, const struct fg_raw_frame *frame, struct fg_walk *walk);
    void (*finish)(void *context, struct fg_walk *walk, bool is_whole);
    void *context;
};

/* What the walker needs to know about the process. */
struct fg_unwind_target {
    /* Returns the user frame at an address. It has no DSO if no code is mapped there. */
    struct fg_raw_frame (*locate)(void *context, uint64_t address);
    void *context;
    int32_t pid;
    struct fg_stepper stepper; /* zeroed if no runtime is attached */
};

/* Appends the thread's frames, and one of kind FG_RAW_TRUNCATED if they do not reach the root.
 * Returns the defects that a runtime found. */
unsigned fg_unwind(struct fg_unwinder *unwinder, const struct fg_unwind_target *target,
                   const struct fg_thread_state *state, struct fg_raw_frames *frames);

#endif
