/* short_tasks.h: sampling threads and processes that are over within a few sampling periods.
 *
 * Each new task starts a fresh period, so on average the last half period of each is never sampled.
 * While that loses much, a standby event takes the place of the usual one. It samples whole CPUs
 * where that is allowed, and otherwise each task at a higher rate. */
#ifndef FG_SAMPLING_SHORT_TASKS_H
#define FG_SAMPLING_SHORT_TASKS_H

#include "record/perf_events/sampler.h"

struct fg_exit_spell {
    uint64_t start, end, exits;
};

/* A zeroed one does nothing. */
struct fg_short_tasks {
    const struct fg_evsel *usual, *standby; /* the standby may be NULL */
    struct fg_descriptors events;           /* of the standby */
    bool is_by_cpu;
    FG_VECTOR(uint64_t) switch_times; /* when the standby was turned on, off, on and so on */

    struct fg_map start_times; /* of the running tasks, by tid */
    uint64_t window_start, window_exits;
    double window_periods; /* the CPU time that was sampled, in periods of the usual event */
    uint64_t needed_until, barred_until;
    uint64_t charged,
        missing; /* the CPU time that has been settled, and the part without samples */

    /* Since then: */
    uint64_t exits, samples, sampled_weight;
    FG_VECTOR(struct fg_exit_spell) spells;
};

/* Call it once the sampler is open, and before it starts. */
void fg_short_tasks_open(struct fg_short_tasks *tasks, struct fg_sampler *sampler);

/* Refuses the samples of other programs, and those of whichever event is not in use. */
bool fg_short_tasks_admit(const struct fg_short_tasks *tasks, const struct fg_processes *processes,
                          const struct fg_perf_record *sample);

/* Must see each event that is delivered. */
void fg_short_tasks_see(struct fg_short_tasks *tasks, const struct fg_perf_record *record,
                        const struct fg_event *event);

/* Call it once the sampler has caught up or stopped. It emits the CPU time that is still missing
 * as samples. */
void fg_short_tasks_settle(struct fg_short_tasks *tasks, struct fg_sampler *sampler);

void fg_short_tasks_report(const struct fg_short_tasks *tasks, const struct fg_sampler *sampler,
                           struct fg_profile *description);

void fg_short_tasks_free(struct fg_short_tasks *tasks);

#endif
