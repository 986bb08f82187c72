/* tracer.h: loading the BPF programs, attaching them, and asking them about the threads.
 *
 * Everything is held by descriptors, so nothing stays attached when fgraph dies. */
#ifndef FG_BPF_TRACER_H
#define FG_BPF_TRACER_H

#include "base/bpf_object.h"
#include "record/bpf/protocol.h"
#include "record/perf_events/targets.h"

/* The owner sets the fields up to `tracks_blocks`, and zeroes the rest. */
struct fg_tracer {
    struct fg_tracer_settings settings;
    bool is_exact, has_clock, times_probes, times_syscalls, times_disk, tracks_blocks;

    struct bpf_object *object;
    struct bpf_link *chooser, *lister;
    FG_VECTOR(struct bpf_link *) links; /* of the programs that make reports */
    struct fg_descriptors outputs;
};

struct fg_unfinished_list {
    struct fg_unfinished *items; /* in the order of the kernel's ids */
    size_t count, capacity;
};

/* Attaches the programs for the kernel's tracepoints too. No thread is traced yet. The tracer must
 * be freed even if this fails. */
bool fg_tracer_load(struct fg_tracer *tracer, struct fg_error *error);
void fg_tracer_free(struct fg_tracer *tracer);

/* Opens the two evsels whose samples carry the reports, on each CPU, and takes the cgroups. */
bool fg_tracer_connect(struct fg_tracer *tracer, const struct fg_targets *targets,
                       const struct fg_rings *rings, struct fg_evsel *with_stack,
                       struct fg_evsel *bare, struct fg_error *error);

/* `period` is in nanoseconds. */
bool fg_tracer_attach_clock(struct fg_tracer *tracer, const struct fg_ids *cpus, uint64_t period,
                            struct fg_error *error);

/* The targets must have the evsel open, for the probes to be in their code. */
bool fg_tracer_attach_probe(struct fg_tracer *tracer, const struct fg_targets *targets,
                            const struct fg_evsel *evsel, enum fg_probe_role role,
                            struct fg_error *error);

/* Adds to what fg_tracer_start will trace. */
void fg_tracer_choose(struct fg_tracer *tracer, uint64_t key);
void fg_tracer_start(struct fg_tracer *tracer);

void fg_tracer_list_unfinished(const struct fg_tracer *tracer, struct fg_unfinished_list *list);

/* No report comes after this. */
void fg_tracer_stop(struct fg_tracer *tracer);

struct fg_tracer_state fg_tracer_state(const struct fg_tracer *tracer);

#endif
