/* split_function.h: both parts of an x86-64 function that the compiler has split into hot and cold
 * code. A stripped file has no symbol that links them. */
#ifndef FG_SYMBOL_SPLIT_FUNCTION_H
#define FG_SYMBOL_SPLIT_FUNCTION_H

#include "symbol/binary.h"

struct fg_split_function {
    uint64_t starts[2]; /* 0 for a part that is not there */
};

/* The address may be in either part. */
struct fg_split_function fg_split_function_at(struct fg_binary *binary, uint64_t address);

static inline bool fg_split_function_has(struct fg_split_function function, uint64_t start)
{
    return start && (start == function.starts[0] || start == function.starts[1]);
}

#endif
