/* jit_map.h: the names that a runtime gives the code it generates, in a perf map or a jitdump. */
#ifndef FG_SYMBOL_JIT_MAP_H
#define FG_SYMBOL_JIT_MAP_H

#include "base/arena.h"
#include "symbol/ranges.h"

/* A zeroed table is empty. */
struct fg_jit_map {
    struct fg_ranges code;     /* whose values index `times` */
    FG_VECTOR(uint64_t) times; /* when each was generated, on the monotonic clock, or 0 */
    struct fg_arena names;
    bool has_times;
};

/* These two add to the table, and close the descriptor, which may be -1. */
void fg_jit_map_load_perf_map(struct fg_jit_map *jit, int descriptor);
void fg_jit_map_load_jitdump(struct fg_jit_map *jit, int descriptor);
void fg_jit_map_free(struct fg_jit_map *jit);

/* Addresses are reused, so this is the last code that was generated there up to `time`. */
const struct fg_range *fg_jit_map_find(const struct fg_jit_map *jit, uint64_t address,
                                       uint64_t time);

#endif
