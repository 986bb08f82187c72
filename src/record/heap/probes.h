/* probes.h: uprobes on malloc and its relatives, for --alloc. */
#ifndef FG_HEAP_PROBES_H
#define FG_HEAP_PROBES_H

#include "record/perf_events/plan.h"
#include "symbol/dso.h"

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
    FG_VECTOR(struct fg_build_id) files; /* those with an allocator */
    struct fg_plan *plan;
    bool is_defined[FG_PROBE_KINDS];
    const struct fg_evsel *evsels[FG_PROBE_KINDS];
    bool tracks_frees;
};

/* Probes each allocator that the options' command or processes may use, and adds the events to the
 * plan. */
bool fg_probes_add(struct fg_probes *probes, struct fg_plan *plan, struct fg_error *error);

typedef bool fg_allocator_visitor(void *context, size_t index, struct fg_probe_site entry,
                                  struct fg_error *error);

/* Only finds those allocators, and visits each one's functions of these names, up to a NULL. An
 * alias of an earlier name is passed over. */
bool fg_visit_allocators(struct fg_probes *probes, struct fg_plan *plan, const char *const *names,
                         fg_allocator_visitor *visit, void *context, struct fg_error *error);

/* Warns if a mapped file has a malloc that was not probed. */
void fg_probes_note_missed(const struct fg_probes *probes, const struct fg_dsos *dsos,
                           struct fg_profile *description);

void fg_probes_free(struct fg_probes *probes);

#endif
