/* output.h: a file that is replaced whole or not at all. */
#ifndef FG_OUTPUT_H
#define FG_OUTPUT_H

#include "base/error.h"

#include <stdio.h>

struct fg_output {
    FILE *stream;
    char *path;      /* with symbolic links followed */
    char *temporary; /* NULL for standard output, a device or a pipe, which are written directly */
    char *buffer;
};

/* "-" is standard output. */
bool fg_output_open(struct fg_output *output, const char *path, struct fg_error *error);

/* Gives the file its name while it is still being written. It then stays, whatever happens. */
void fg_output_publish(struct fg_output *output);

/* Reports any failed write, and otherwise gives the file its name. Either way it is closed. */
bool fg_output_commit(struct fg_output *output, struct fg_error *error);

/* Closes an output that was not committed, and leaves any older file as it was. */
void fg_output_discard(struct fg_output *output);

/* Returns STEM.EXT, or else STEM-2.EXT and so on, for the caller to free. */
char *fg_unused_path(const char *stem, const char *extension);

#endif
