/* rings.h: the ring buffers that the kernel writes records to, one for each CPU. */
#ifndef FG_PERF_EVENTS_RINGS_H
#define FG_PERF_EVENTS_RINGS_H

#include "base/error.h"
#include "perf/evlist.h"
#include "record/perf_events/ring.h"
#include "record/perf_events/syscall.h"

struct fg_cpu_ring {
    int32_t cpu;
    int holder; /* an event of fgraph's own, which outlives every recorded thread */
    struct fg_ring ring;
};

/* A zeroed set is closed. */
struct fg_rings {
    struct fg_cpu_ring *items;
    size_t count, capacity;
    size_t size; /* of each, in bytes */
};

/* Where locked memory is short, it halves `size` down to `min_size`. */
bool fg_rings_open(struct fg_rings *rings, const struct fg_ids *cpus, uint64_t size,
                   uint64_t min_size, struct fg_error *error);
void fg_rings_close(struct fg_rings *rings);

/* Sends an event's records to the ring of its CPU, and tells the list that they are the evsel's. */
bool fg_rings_connect(const struct fg_rings *rings, int event, int32_t cpu,
                      struct fg_evlist *evlist, struct fg_evsel *evsel);

#endif
