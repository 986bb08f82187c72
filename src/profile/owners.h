/* owners.h: the function of the program that each wait or allocation belongs to.
 *
 * Every wait ends in the scheduler and every allocation in an allocator, so those say nothing.
 * These are the only rules: tables and comparisons use them, and an SVG stores their result. */
#ifndef FG_OWNERS_H
#define FG_OWNERS_H

#include "profile/profile.h"
#include "profile/wait_kinds.h"

/* `owner` and `waker` are prefixes of the stack, or FG_ROOT_STACK for none. */
struct fg_ownership {
    /* Ends in the innermost function of a language, or else of the program, or else in the library
     * function that entered the kernel or called the allocator. */
    fg_stack_id owner;
    /* Ends in the same function of the waker, or else in its thread or "[interrupt]". */
    fg_stack_id waker;
    uint8_t kind;   /* an fg_wait_kind */
    bool is_system; /* the last frame is not the program's */
    bool applies;   /* the stack's own weight is a wait or an allocation */
};

/* Returns an item for each stack, for the caller to free, or NULL if the profile has neither waits
 * nor allocations. */
struct fg_ownership *fg_profile_find_owners(const struct fg_profile *profile);

#endif
