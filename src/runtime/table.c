/* table.c: the runtimes that fgraph knows. */
#include "runtime/runtime.h"

const struct fg_runtime *const fg_runtime_table[] = {
    &fg_cpython_runtime,  &fg_hotspot_runtime,
    &fg_v8_runtime,

    &fg_perf_map_runtime, NULL,
};
