/* pmu.h: what sysfs says about the performance monitoring units (PMUs). */
#ifndef FG_PERF_EVENTS_PMU_H
#define FG_PERF_EVENTS_PMU_H

#include "base/error.h"
#include "record/perf_events/syscall.h"

#define FG_PMU_DIRECTORY "/sys/bus/event_source/devices"

struct fg_pmu {
    char *name;
    uint32_t type;
    struct fg_ids cpus; /* only the PMU of a core type lists any */
};

struct fg_pmus {
    struct fg_pmu *items;
    size_t count, capacity;
};

/* Appends the PMUs whose names match a glob. */
void fg_pmus_match(struct fg_pmus *pmus, struct fg_text pattern);

/* Appends the PMUs that have the file `prefix` + `name`, such as "events/" + "mem-loads". */
void fg_pmus_find(struct fg_pmus *pmus, const char *prefix, struct fg_text name);

void fg_pmus_free(struct fg_pmus *pmus);

/* Returns the text of that file, as fg_proc_read does. */
struct fg_text fg_pmu_read(const struct fg_pmu *pmu, const char *prefix, struct fg_text name,
                           struct fg_buffer *buffer);

/* Stores a value in the bits that a format such as "config:0-7,32-35" names. Fails if it does not
 * fit, or if the format is of an unknown field. */
bool fg_pmu_format_store(struct fg_text format, uint64_t value, struct perf_event_attr *attr);

/* How many entries the CPU's last branch record (LBR) has, or 0. */
uint32_t fg_pmu_lbr_depth(void);

#endif
