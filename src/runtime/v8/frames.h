/* frames.h: stepping over the frames of V8's generated code and built-in routines.
 *
 * All of them keep a frame pointer, except a leaf that has not built its frame or needs none. */
#ifndef FG_V8_FRAMES_H
#define FG_V8_FRAMES_H

#include "runtime/v8/heap.h"

/* The file that holds V8. A zeroed one needs only its first two fields. */
struct fg_v8_library {
    struct fg_dso *dso;
    bool has_symbols;
    struct fg_map builtins; /* by offset: whether it is in a built-in routine */
};

/* Whether V8's own conventions hold in the code at a frame. */
bool fg_v8_owns(struct fg_v8_library *library, const struct fg_raw_frame *frame);

/* As fg_stepper's `step`, for such a frame. */
enum fg_step fg_v8_step(struct fg_v8 *v8, struct fg_v8_library *library,
                        const struct fg_raw_frame *frame, struct fg_walk *walk);

#endif
