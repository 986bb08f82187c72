/* plan.h: from the user's options to the events that the kernel is asked for. */
#ifndef FG_PLAN_H
#define FG_PLAN_H

#include "collapse/options.h"
#include "collapse/perf/events.h"
#include "profile/profile.h"
#include "record/options.h"
#include "record/probes.h"

struct fg_plan {
    const struct fg_record_options *options;
    enum fg_measure measure;
    struct fg_perf_events events; /* those that sample; then, if there is one, the tracker */
    struct fg_ids core_types;     /* of a hybrid CPU, as the types of their PMUs; or none */
    bool sees_kernel;
    struct fg_tracefs tracefs;
    struct fg_probes probes;
};

/* Chooses the events. The plan is to be freed even if this fails. */
bool fg_plan_init(struct fg_plan *plan, const struct fg_record_options *options,
                  enum fg_measure measure, struct fg_error *error);
void fg_plan_free(struct fg_plan *plan);

/* The size of ring, in bytes, with which nothing should be lost. */
uint64_t fg_plan_ring_size(const struct fg_plan *plan, size_t cpu_count);

/* Settles the rates and the stack copies for the ring that there is, and notes them in the profile.
 */
void fg_plan_fit(struct fg_plan *plan, uint64_t ring_size, struct fg_profile *profile);

/* The event that only reports mappings, names, forks and exits. It is for every CPU and cgroup. */
static inline bool fg_is_tracker(const struct fg_perf_event *event)
{
    return event->attr.type == PERF_TYPE_SOFTWARE && event->attr.config == PERF_COUNT_SW_DUMMY;
}

/* Between the plan's own files: adds the events of a list such as "cycles:u,sched:sched_switch". */
bool fg_plan_add_events(struct fg_plan *plan, const char *list, struct fg_error *error);
void fg_plan_find_core_types(struct fg_plan *plan);

#endif
