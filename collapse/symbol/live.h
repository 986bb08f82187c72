/* live.h: getting hold of a running process's files, which may be in a container or soon be gone.
 */
#ifndef FG_LIVE_H
#define FG_LIVE_H

#include "process/address_space.h"

/* Opens what the process has mapped, or the directory in which it will write its JIT map. */
void fg_live_secure(struct fg_dsos *dsos, int32_t pid, const struct fg_mapping *mapping);

/* Opens a file by the path that the process knows it by. */
int fg_live_open(struct fg_dsos *dsos, int32_t pid, const char *path);

/* Notes what it takes to tell the process's perf map from others. */
void fg_live_identify(struct fg_dso *jit, int32_t pid);

#endif
