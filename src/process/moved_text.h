/* moved_text.h: recognising a file's code that a running process has copied to anonymous memory at
 * the same address, as is done to put it on huge pages. */
#ifndef FG_PROCESS_MOVED_TEXT_H
#define FG_PROCESS_MOVED_TEXT_H

#include "process/event.h"
#include "process/maps.h"
#include "process/roots.h"

/* If the anonymous mapping has the code of a file that is mapped beside it, this makes it a mapping
 * of that file. Its path then lies in `maps`. */
void fg_find_moved_text(struct fg_mmap *mmap, const struct fg_maps *maps, struct fg_roots *roots);

#endif
