/* scripts.h: the files and lines of V8's scripts. */
#ifndef FG_V8_SCRIPTS_H
#define FG_V8_SCRIPTS_H

#include "runtime/v8/heap.h"

/* Returns the script of a SharedFunctionInfo, or 0 for a built-in function. */
uint64_t fg_v8_script_of(struct fg_v8 *v8, uint64_t shared);

/* Tells the script from any other of the process. */
uint64_t fg_v8_script_identity(struct fg_v8 *v8, uint64_t script);

/* Fails if the name cannot be read, as when the collector has just moved it. */
bool fg_v8_add_script_name(struct fg_v8 *v8, uint64_t script, struct fg_buffer *text);

/* Returns the line of a position in the script's source, or 0. */
unsigned fg_v8_line_at(struct fg_v8 *v8, uint64_t script, uint32_t position);

void fg_v8_forget_scripts(struct fg_v8 *v8);

#endif
