/* files.h: opening paths that a recording or a profiled process names, and so cannot be trusted. */
#ifndef FG_BASE_FILES_H
#define FG_BASE_FILES_H

#include "base/buffer.h"

#include <fcntl.h>
#include <stdio.h>

/* These return a descriptor, or -1. `root` is AT_FDCWD, or a directory that no symbolic link or
 * ".." can lead out of. Devices and FIFOs are never opened. */
int fg_open_regular(int root, const char *path);
int fg_open_directory(int root, const char *path);

/* fg_open_regular with a printf-style path. */
int fg_open_formatted(int root, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Appends the whole file, and closes it. Fails for -1, and past a limit of 1 GiB. */
bool fg_read_and_close(int descriptor, struct fg_buffer *contents);

void fg_close(int descriptor);

/* As tmpfile, but in memory if /tmp is missing or read-only, as in many containers. */
FILE *fg_temporary_file(void);

/* Whether the limit on open files is why these functions fail now. */
bool fg_out_of_descriptors(void);

#endif
