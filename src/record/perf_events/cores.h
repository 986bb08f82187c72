/* cores.h: the core types of a hybrid CPU, such as Intel's P-cores and E-cores or Arm's big.LITTLE.
 *
 * Each type has its own PMU. An event is kept in its generic form, and is addressed to the PMU of a
 * CPU only as it is opened there. */
#ifndef FG_PERF_EVENTS_CORES_H
#define FG_PERF_EVENTS_CORES_H

#include "record/perf_events/syscall.h"

struct fg_core_type {
    uint32_t pmu_type;
    struct fg_ids cpus; /* never empty */
};

/* It has no items unless the CPU is hybrid. */
struct fg_cores {
    struct fg_core_type *items;
    size_t count, capacity;
    bool has_extended_types; /* the kernel takes a PMU's type in the high half of a config */
};

void fg_cores_find(struct fg_cores *cores);
void fg_cores_free(struct fg_cores *cores);

/* Returns the attr with which to open the event on that CPU. */
struct perf_event_attr fg_cores_address(const struct fg_cores *cores, struct perf_event_attr attr,
                                        int32_t cpu);

/* Whether fgraph could open the event on itself on that CPU, or on any for -1. If not, errno says
 * why. */
bool fg_cores_accept(const struct fg_cores *cores, struct perf_event_attr attr, int32_t cpu);

#endif
