/* targets.h: the recorded threads, CPUs or cgroups, and the events open on them. */
#ifndef FG_PERF_EVENTS_TARGETS_H
#define FG_PERF_EVENTS_TARGETS_H

#include "record/perf_events/plan.h"
#include "record/perf_events/rings.h"
#include "runtime/tracker.h"

struct fg_descriptors {
    int *items;
    size_t count, capacity;
};

struct fg_targets {
    const struct fg_record_options *options;
    struct fg_plan *plan;
    struct fg_runtime_tracker *runtimes; /* which is shown each event */
    struct fg_ids online;
    const struct fg_ids *cpus; /* those to sample */
    struct fg_ids ids;    /* as perf_event_open takes them: tids, cgroups' descriptors, or -1 */
    struct fg_ids denied; /* processes that -p selects, but that may not be recorded */
    struct fg_descriptors events;
    size_t first_alive; /* among `events` */
    bool awaits_exec;   /* the events turn themselves on at the command's exec */
    bool may_overlap;   /* some thread may have both inherited an event and had its own opened */
};

/* The targets must be freed even if this fails, and must not move. */
bool fg_targets_init(struct fg_targets *targets, struct fg_plan *plan,
                     struct fg_runtime_tracker *runtimes, struct fg_error *error);
void fg_targets_free(struct fg_targets *targets);

/* Opens each event of the plan, disabled, and records its ids. `child` is the pid of the command,
 * which waits to exec. */
bool fg_targets_open(struct fg_targets *targets, int32_t child, const struct fg_rings *rings,
                     struct fg_error *error);

/* Opens one more event on one target, with the options' inheritance. `leader` is the descriptor of
 * its group, or -1. Returns a descriptor, or -1 with errno set. */
int fg_targets_open_one(const struct fg_targets *targets, struct perf_event_attr attr, int32_t id,
                        int32_t cpu, int leader);

void fg_targets_note_denied(const struct fg_targets *targets, struct fg_profile *description);

void fg_descriptors_enable(const struct fg_descriptors *events, bool enabled);
void fg_descriptors_close(struct fg_descriptors *events);

/* Whether every attached thread and all its descendants have exited. */
bool fg_targets_have_exited(struct fg_targets *targets);

/* How many records the kernel could not write, or 0 if it does not say. */
uint64_t fg_targets_losses(const struct fg_targets *targets);

/* Whether the process is in one of the options' cgroups, or there are none. */
bool fg_targets_cgroups_contain(const struct fg_targets *targets, int32_t pid);

#endif
