/* backing.h: finding what is really behind a running process's mapping, where the kernel's record
 * does not tell: moved text, a library in a memfd or a zip, or one version of a rewritten file.
 *
 * The event itself is corrected, so a saved recording needs none of this when it is read. */
#ifndef FG_PROCESS_BACKING_H
#define FG_PROCESS_BACKING_H

#include "process/event.h"
#include "process/maps.h"
#include "process/roots.h"

/* A zeroed one needs only its first two fields. */
struct fg_backing {
    struct fg_dsos *dsos;
    struct fg_roots *roots;
    struct fg_map early;      /* the corrected mmaps of events whose turn has not come */
    struct fg_map jit_memfds; /* the inodes of those that hold no library */
    struct fg_map
        unfilled; /* writable anonymous mappings over a file, which may yet get its text */
    struct fg_maps maps;
};

void fg_backing_free(struct fg_backing *backing);

/* Returns the corrected mmap of an event ahead of its turn, while the file is most likely intact.
 */
struct fg_mmap fg_backing_look_ahead(struct fg_backing *backing, const struct fg_event *event);

/* Corrects an FG_EVENT_MMAP in its turn. `replaces_file` says that a file was at its address. */
void fg_backing_correct(struct fg_backing *backing, struct fg_event *event, bool replaces_file);

#endif
