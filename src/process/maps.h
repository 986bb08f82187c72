/* maps.h: all the mappings of a running process, executable or not, as they were when read. */
#ifndef FG_PROCESS_MAPS_H
#define FG_PROCESS_MAPS_H

#include "base/proc.h"

/* A zeroed list is empty. It is in the order of addresses. */
struct fg_maps {
    struct fg_proc_mapping *items;
    size_t count, capacity;
    int32_t pid;
    struct fg_buffer text; /* holds the paths */
};

/* Replaces the list. It is empty if the process is gone or cannot be read. */
void fg_maps_read(struct fg_maps *maps, int32_t pid);
void fg_maps_free(struct fg_maps *maps);

/* Returns NULL where nothing is mapped. */
const struct fg_proc_mapping *fg_maps_find(const struct fg_maps *maps, uint64_t address);

#endif
