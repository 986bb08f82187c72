/* scripts.h: the files and lines of V8's scripts. */
#ifndef FG_V8_SCRIPTS_H
#define FG_V8_SCRIPTS_H

#include "runtime/v8/heap.h"

/* Returns the script of a SharedFunctionInfo, or 0 for a built-in function. */
uint64_t fg_v8_script_of(struct fg_v8 *v8, uint64_t shared);

/* Tells the script from any other of the process. */
uint64_t fg_v8_script_identity(struct fg_v8 *v8, uint64_t script);

/* A line is 0 if it is unknown. */
struct fg_v8_location {
    struct fg_buffer file;
    unsigned first_line, line;
};

/* Fills a zeroed location from two positions in the script's source: a function's start, and one
 * within it. Fails if the collector is moving the script's strings. The caller frees the file. */
bool fg_v8_locate(struct fg_v8 *v8, uint64_t script, uint32_t start, uint32_t position,
                  struct fg_v8_location *location);

void fg_v8_forget_scripts(struct fg_v8 *v8);

#endif
