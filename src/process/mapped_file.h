/* mapped_file.h: the ways to reach a file that a running process has mapped. */
#ifndef FG_PROCESS_MAPPED_FILE_H
#define FG_PROCESS_MAPPED_FILE_H

#include "process/event.h"
#include "process/roots.h"

/* Checks whether a candidate is the mapped file, and takes over its descriptor. `root` is where it
 * was found, or NULL for fgraph's own. */
typedef bool fg_file_check(void *context, int descriptor, struct fg_root *root);

/* Offers candidates until one is accepted. */
bool fg_find_mapped_file(struct fg_roots *roots, int32_t pid, const struct fg_mmap *mmap,
                         fg_file_check *check, void *context);

/* Opens the file that has the mapping's inode, or returns -1. */
int fg_open_mapped_inode(struct fg_roots *roots, int32_t pid, const struct fg_mmap *mmap);

#endif
