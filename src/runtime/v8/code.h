/* code.h: the machine code that V8 has generated, and the calls that it inlined there. */
#ifndef FG_V8_CODE_H
#define FG_V8_CODE_H

#include "runtime/v8/heap.h"

struct fg_v8_code {
    uint64_t object;       /* 0 if the address is in none, as with WebAssembly */
    uint64_t instructions; /* where they start */
    uint64_t shared;       /* the function of optimized code; otherwise 0 */
    bool is_regexp;
    bool hides_calls; /* it has inlined some, and does not say where */
};

struct fg_v8_code fg_v8_code_at(struct fg_v8 *v8, uint64_t address);

/* Returns the number of the frame at an address in optimized code, or 0. */
uint32_t fg_v8_name_optimized(struct fg_v8 *v8, const struct fg_v8_code *code, uint64_t address);

#endif
