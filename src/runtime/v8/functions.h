/* functions.h: the names of JavaScript functions. All closures of one function have the same
 * SharedFunctionInfo, which is called `shared` here. */
#ifndef FG_V8_FUNCTIONS_H
#define FG_V8_FUNCTIONS_H

#include "runtime/v8/heap.h"

#define FG_V8_NO_POSITION UINT32_MAX

/* Returns the SharedFunctionInfo of a closure, or 0 if the collector has reused its memory. */
uint64_t fg_v8_shared_of(struct fg_v8 *v8, uint64_t function);

/* False for a built-in function, and for the wrapper of one that WebAssembly exports. */
bool fg_v8_is_javascript(struct fg_v8 *v8, uint64_t shared);

/* Whether the function has this bytecode, directly or through its baseline code. */
bool fg_v8_has_bytecode(struct fg_v8 *v8, uint64_t shared, uint64_t bytecode);

/* With its address, tells a bytecode array from any other. */
uint64_t fg_v8_bytecode_identity(struct fg_v8 *v8, uint64_t bytecode);

/* Adds a call of the function, at a position in its script or else at its start. One that is not
 * JavaScript adds nothing. Fails if it cannot be read. */
bool fg_v8_add_call(struct fg_v8 *v8, uint64_t shared, uint32_t position);

/* Returns the number of the function's frame, or 0. */
uint32_t fg_v8_name_function(struct fg_v8 *v8, uint64_t shared);

#endif
