/* functions.h: a profile summed by function, over all callers. */
#ifndef FG_FUNCTIONS_H
#define FG_FUNCTIONS_H

#include "profile/tree.h"

/* The frames with one name and module, inlined or not. */
struct fg_function {
    struct fg_text name, module;
    uint64_t self[FG_COLUMN_COUNT];
    uint64_t total[FG_COLUMN_COUNT]; /* a recursive stack counts once */
};

struct fg_functions {
    struct fg_function *items; /* by name */
    size_t count, capacity;
    uint32_t *of_frame; /* the index of each frame's function, or FG_NO_FUNCTION */
    /* By stack: the function whose self weight includes the stack's, and likewise for totals. */
    uint32_t *of_self, *of_total;
};

#define FG_NO_FUNCTION UINT32_MAX

void fg_functions_build(struct fg_functions *functions, const struct fg_profile *profile,
                        const struct fg_tree *tree);

void fg_functions_free(struct fg_functions *functions);

#endif
