/* uprobes.h: the uprobes that the tracer's programs run from, grouped by their role. */
#ifndef FG_BPF_UPROBES_H
#define FG_BPF_UPROBES_H

#include "record/bpf/tracer.h"

/* A zeroed set needs only its plan. */
struct fg_uprobes {
    struct fg_plan *plan;
    bool steps_within_calls; /* a timed call may include a probe that the kernel does not emulate */
    bool is_used[FG_ROLE_COUNT];
    const struct fg_evsel *evsels[FG_ROLE_COUNT];
};

bool fg_uprobes_add(struct fg_uprobes *uprobes, enum fg_probe_role role, struct fg_probe_site site,
                    struct fg_error *error);

/* Adds their events to the plan, after the last site. */
bool fg_uprobes_plan(struct fg_uprobes *uprobes, struct fg_error *error);

bool fg_uprobes_attach(const struct fg_uprobes *uprobes, struct fg_tracer *tracer,
                       const struct fg_targets *targets, struct fg_error *error);

#endif
