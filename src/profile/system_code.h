/* system_code.h: telling the kernel, the system's libraries and the allocators from the program. */
#ifndef FG_SYSTEM_CODE_H
#define FG_SYSTEM_CODE_H

#include "profile/frames.h"

enum fg_role {
    FG_ROLE_PROGRAM,
    FG_ROLE_LANGUAGE, /* a function of the program in Python, Java or JavaScript */
    FG_ROLE_LIBRARY,
    FG_ROLE_KERNEL,
    FG_ROLE_KERNEL_ENTRY, /* whatever it calls is in the kernel, even if the input does not say */
};

/* Goes by the frame's kind and module, and by its name where those do not tell. */
enum fg_role fg_role_of(const struct fg_frames *frames, fg_frame_id id);

/* Whether a frame's module is a script. */
bool fg_is_javascript(struct fg_text module);

/* Whether the frame hands out memory, as malloc and operator new do. */
bool fg_is_allocator(const struct fg_frames *frames, fg_frame_id id);

#endif
