/* probes.h: uprobes on malloc and its relatives, for --alloc. */
#ifndef FG_HEAP_PROBES_H
#define FG_HEAP_PROBES_H

#include "record/perf_events/plan.h"

/* Each kind is one tracepoint with these fields, shared by all the functions that it probes. */
enum fg_probe_kind {
    FG_PROBE_ENTER,  /* top, count, size, old, and result: where the address will be stored */
    FG_PROBE_RETURN, /* top, value: the address */
    FG_PROBE_STORED, /* top, value: 0 if the address was stored */
    FG_PROBE_FREE,   /* top, old */
    FG_PROBE_KINDS
};

/* A zeroed set is empty. */
struct fg_probes {
    FG_VECTOR(struct fg_build_id) files;
    bool is_defined[FG_PROBE_KINDS];
    const struct fg_evsel *evsels[FG_PROBE_KINDS];
    bool tracks_frees;
};

/* Probes each allocator that the options' command or processes may use, and adds the events to the
 * plan. */
bool fg_probes_add(struct fg_probes *probes, struct fg_plan *plan, struct fg_error *error);

/* Whether the file has a malloc that was not probed. */
bool fg_probes_missed(const struct fg_probes *probes, const struct fg_elf_file *file);

void fg_probes_free(struct fg_probes *probes);

#endif
