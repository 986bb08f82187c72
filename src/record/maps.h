/* maps.h: the code that a running process has mapped. */
#ifndef FG_MAPS_H
#define FG_MAPS_H

#include "base/buffer.h"

struct fg_mapped_code {
    uint64_t start, end, offset, major, minor, inode;
    struct fg_text path; /* empty for anonymous memory */
};

/* Returns the text of its maps, or nothing if it has none or they are not for this user to see. */
struct fg_text fg_read_maps(struct fg_buffer *buffer, int32_t pid);

/* Takes the next executable mapping from that text. */
bool fg_take_mapped_code(struct fg_text *maps, struct fg_mapped_code *code);

/* Returns a descriptor, or -1. */
int fg_open_mapped_code(int32_t pid, const struct fg_mapped_code *code);

#endif
