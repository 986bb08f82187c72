/* roots.h: the root directories of running processes, which may be in containers.
 *
 * A container's mounts go away when it does, but a directory that is held open stays usable. All
 * the processes with one root share one pair of descriptors. */
#ifndef FG_PROCESS_ROOTS_H
#define FG_PROCESS_ROOTS_H

#include "base/vector.h"

#include <fcntl.h>
#include <stdint.h>

struct fg_root {
    int directory, tmp; /* descriptors of / and /tmp; the second may be -1 */
    uint64_t key;
    size_t users; /* kept by the callers; a root without users may be closed */
};

/* NULL stands for fgraph's own root. */
static inline int fg_root_directory(const struct fg_root *root)
{
    return root ? root->directory : AT_FDCWD;
}

/* A zeroed set is empty. The oldest root comes first. */
struct fg_roots {
    struct fg_root **items;
    size_t count, capacity;
};

/* Returns NULL if the process has exited or is another user's. A root without users is valid until
 * the next call. */
struct fg_root *fg_roots_get(struct fg_roots *roots, int32_t pid);

void fg_roots_free(struct fg_roots *roots);

#endif
