/* unwinder.h: what has been learnt about the code that stacks lead through. Each address is looked
 * at once. */
#ifndef FG_UNWIND_UNWINDER_H
#define FG_UNWIND_UNWINDER_H

#include "symbol/dso.h"
#include "symbol/raw_frame.h"
#include "unwind/cfi.h"

/* A zeroed unwinder needs only its first two fields. */
struct fg_unwinder {
    const struct fg_arch *arch; /* NULL if the recorded one cannot be unwound */
    struct fg_dsos *dsos;
    FG_VECTOR(struct fg_map) rows; /* by DSO index: the CFI row of each offset that was needed */
    struct fg_map jit_rows, skipped_callers;

    /* Read-only copies can be used on several threads at once. They learn nothing, and what they
     * give is wrong once they have missed. */
    bool is_read_only, has_missed;
};

void fg_unwinder_free(struct fg_unwinder *unwinder);

/* Returns the CFI row of a frame that has a DSO. `is_caller` says that its address is within a
 * call, and not where a thread was interrupted. `pid` is its process, or 0 if that is unknown. */
const struct fg_cfi_row *fg_unwinder_row(struct fg_unwinder *unwinder,
                                         const struct fg_raw_frame *frame, bool is_caller,
                                         int32_t pid);

/* Frees the rows of a file that is being closed. */
void fg_unwinder_forget(struct fg_unwinder *unwinder, const struct fg_dso *dso);

/* Bounds the memory for JIT code. The rows that were returned so far may be freed. */
void fg_unwinder_trim(struct fg_unwinder *unwinder);

/* Takes three consecutive frames of a frame-pointer chain, of which the middle one is a Go
 * function without a frame record. Finds that one's caller, which the chain lacks. */
bool fg_unwinder_find_skipped_caller(struct fg_unwinder *unwinder,
                                     const struct fg_raw_frame frames[3],
                                     struct fg_raw_frame *caller);

#endif
