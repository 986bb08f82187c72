/* preloader.h: reading the symbols and DWARF of a saved recording's DSOs on other threads, while
 * its samples are still being unwound.
 *
 * libelf and libdw do not let threads share a file, so each DSO is opened a second time. That
 * binary replaces the first when the DSO's frames are looked up. */
#ifndef FG_SYMBOL_PRELOADER_H
#define FG_SYMBOL_PRELOADER_H

#include "symbol/dso.h"

struct fg_preloader;

/* Returns NULL if `threads` is 0, or none can be started. The other functions accept that. */
struct fg_preloader *fg_preloader_new(struct fg_dsos *dsos, enum fg_detail detail,
                                      unsigned threads);
void fg_preloader_free(struct fg_preloader *preloader);

/* Queues a DSO. Only the first few dozen files are taken, since each needs a descriptor. */
void fg_preloader_add(struct fg_preloader *preloader, struct fg_dso *dso);

/* Gives the DSO what has been read for it, once that is done. Nothing may be added or unwound any
 * more. Threads may call this at once for different DSOs. */
void fg_preloader_hand_over(struct fg_preloader *preloader, struct fg_dso *dso);

#endif
