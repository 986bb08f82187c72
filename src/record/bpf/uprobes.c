#include "record/bpf/uprobes.h"

#include <stdio.h>

struct name {
    char text[16];
};

static struct name name_of(enum fg_probe_role role)
{
    struct name name;
    snprintf(name.text, sizeof name.text, "role_%u", role);
    return name;
}

bool fg_uprobes_add(struct fg_uprobes *uprobes, enum fg_probe_role role, struct fg_probe_site site,
                    struct fg_error *error)
{
    struct fg_plan *plan = uprobes->plan;
    bool is_return = role == FG_ROLE_DIVERTED_RETURN || role == FG_ROLE_ALLOCATED;
    uprobes->is_used[role] = true;
    return fg_tracefs_open(&plan->tracefs, error) &&
           fg_define_uprobe(&plan->probes, &plan->tracefs, name_of(role).text, site, is_return, "",
                            error);
}

bool fg_uprobes_plan(struct fg_uprobes *uprobes, struct fg_error *error)
{
    struct fg_plan *plan = uprobes->plan;
    for (enum fg_probe_role role = 0; role < FG_ROLE_COUNT; role++) {
        uint64_t id;
        if (!uprobes->is_used[role])
            continue;
        if (!fg_find_defined_probe(&plan->probes, &plan->tracefs, name_of(role).text, &id, error))
            return false;
        struct perf_event_attr attr = fg_perf_attr(PERF_TYPE_TRACEPOINT, id);
        attr.exclude_kernel = false;
        attr.sample_period = 1;
        struct fg_evsel *evsel = fg_evlist_add(&plan->evlist, &attr);
        fg_evsel_rename(evsel, FG_TEXT("a uprobe"));
        uprobes->evsels[role] = evsel;
    }
    return true;
}

bool fg_uprobes_attach(const struct fg_uprobes *uprobes, struct fg_tracer *tracer,
                       const struct fg_targets *targets, struct fg_error *error)
{
    for (enum fg_probe_role role = 0; role < FG_ROLE_COUNT; role++) {
        if (uprobes->evsels[role] &&
            !fg_tracer_attach_probe(tracer, targets, uprobes->evsels[role], role, error))
            return false;
    }
    return true;
}
