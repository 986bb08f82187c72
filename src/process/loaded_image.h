/* loaded_image.h: rebuilding a library from a process's memory, when its file cannot be opened.
 *
 * Memory has the call-frame information and the exported symbols, but no sections. */
#ifndef FG_PROCESS_LOADED_IMAGE_H
#define FG_PROCESS_LOADED_IMAGE_H

#include "process/event.h"

/* Fails unless the process still has the mapping, and it is of a 64-bit ELF file. */
bool fg_open_loaded_image(struct fg_elf_file *file, int32_t pid, const struct fg_mmap *mmap);

#endif
