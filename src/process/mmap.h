/* mmap.h: telling from the event of a mapping which DSO its code belongs to. */
#ifndef FG_PROCESS_MMAP_H
#define FG_PROCESS_MMAP_H

#include "process/address_space.h"
#include "process/event.h"

/* Adds the DSO if it is new. It may be called more than once for an event. */
struct fg_mapping fg_mmap_resolve(const struct fg_mmap *mmap, struct fg_dsos *dsos);

/* If the descriptor is of a zip archive, makes the mapping one of the member at its offset. */
bool fg_mmap_enter_archive(struct fg_mmap *mmap, struct fg_dsos *dsos, int descriptor);

/* Whether no file is behind it. A memfd counts unless it is known to hold a library. */
bool fg_mmap_is_anonymous(const struct fg_mmap *mmap);
bool fg_mmap_is_memfd(const struct fg_mmap *mmap);

/* A runtime announces its jitdump by mapping the file. */
bool fg_mmap_is_jitdump(const struct fg_mmap *mmap);

/* Whether it shows that the process generates code: it is anonymous, or a jitdump. */
bool fg_mmap_is_jit(const struct fg_mmap *mmap);

/* Its path, without the " (deleted)" that the kernel may have added. */
struct fg_text fg_mmap_path(const struct fg_mmap *mmap);

#endif
