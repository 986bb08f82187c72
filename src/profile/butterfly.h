/* butterfly.h: one function's callers and callees, merged over the whole profile.
 *
 * Only the outermost call in each stack counts, so recursion counts once: a function can be its own
 * callee, but never its own caller. The viewer's butterfly has the same rules. */
#ifndef FG_BUTTERFLY_H
#define FG_BUTTERFLY_H

#include "profile/functions.h"

enum fg_direction { FG_CALLERS, FG_CALLEES, FG_DIRECTION_COUNT };

/* A frame that calls the function directly, or that it calls. It may be a thread or a state. */
struct fg_neighbor {
    fg_frame_id frame;
    uint64_t total[FG_COLUMN_COUNT]; /* the part of the function's total that goes through it */
};

/* One side of the butterfly. */
struct fg_wing {
    /* Every stack begins with the function, and goes on to its callers or to its callees. Frames
     * keep their ids. It has the columns and runs of the original, but no times. */
    struct fg_profile profile;
    fg_stack_id function;                    /* the root's only child, or FG_ROOT_STACK for none */
    FG_VECTOR(struct fg_neighbor) neighbors; /* the heaviest first, and then by name */
};

/* Only the name and the module of `function` are read. */
void fg_wing_build(struct fg_wing *wing, const struct fg_profile *profile,
                   const struct fg_function *function, enum fg_direction direction);
void fg_wing_free(struct fg_wing *wing);

#endif
