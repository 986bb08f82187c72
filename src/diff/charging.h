/* charging.h: charging waits and allocations to the program's own functions. */
#ifndef FG_DIFF_CHARGING_H
#define FG_DIFF_CHARGING_H

#include "profile/profile.h"

/* Every wait ends in the scheduler and every allocation in an allocator, so those say nothing about
 * a change. This gives FG_FRAME_CHARGED to the frames of the kernel, the system's libraries and the
 * allocators that end such a stack, if the stack has a function of the program to charge. */
void fg_profile_charge_to_program(struct fg_profile *comparison);

#endif
