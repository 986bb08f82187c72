/* plan.h: the perf events that the kernel is asked for, with their rates and stack copies.
 *
 * A source adds the evsels that it needs. It sets PERF_SAMPLE_CALLCHAIN in those that need stacks,
 * and a period in those whose rate is not the user's choice. The plan fills in the rest. */
#ifndef FG_PERF_EVENTS_PLAN_H
#define FG_PERF_EVENTS_PLAN_H

#include "perf/evlist.h"
#include "profile/profile.h"
#include "record/options.h"
#include "record/perf_events/cores.h"
#include "record/probes/definitions.h"

enum { FG_MIN_CLOCK_PERIOD = 10 * 1000 };

struct fg_plan {
    const struct fg_record_options *options;
    struct fg_evlist evlist; /* those that sample; then, if there is one, the tracker */
    struct fg_cores cores;
    bool sees_kernel;
    struct fg_tracefs tracefs;
    struct fg_probe_files files;        /* empty until a source lists them */
    struct fg_probe_definitions probes; /* removed when the plan is freed */
    bool swaps_contexts; /* it has uprobes, and the kernel cannot be told not to; see uncloning.h */
};

/* Finds out what this machine allows. The plan must be freed even if this fails. */
bool fg_plan_init(struct fg_plan *plan, const struct fg_record_options *options,
                  struct fg_error *error);
void fg_plan_free(struct fg_plan *plan);

/* After the evsels are added: asks for the records of mappings, names, forks and exits. */
void fg_plan_add_tracking(struct fg_plan *plan);

/* The size of ring buffer, in bytes, with which nothing should be lost. */
uint64_t fg_plan_ring_size(const struct fg_plan *plan, size_t cpu_count);

/* Sets the rates and the stack copies to suit the ring buffers, and notes them in `description`. */
void fg_plan_fit(struct fg_plan *plan, uint64_t ring_size, size_t cpu_count,
                 struct fg_profile *description);

/* The nanoseconds between the ticks of a clock that is not in the plan. It notes the rate. */
uint64_t fg_plan_clock_period(const struct fg_plan *plan, struct fg_profile *description);

/* Whether it is the dummy event that only tracks mappings and tasks, on every CPU and cgroup. */
static inline bool fg_evsel_is_tracker(const struct fg_evsel *evsel)
{
    return evsel->attr.type == PERF_TYPE_SOFTWARE && evsel->attr.config == PERF_COUNT_SW_DUMMY;
}

#endif
