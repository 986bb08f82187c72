/* watchpoints.h: the events through which the library reports, and reading their samples. */
#ifndef FG_PRELOAD_WATCHPOINTS_H
#define FG_PRELOAD_WATCHPOINTS_H

#include "record/perf_events/sampler.h"
#include "record/preload/protocol.h"

struct fg_preload_report {
    unsigned flags;
    uint64_t address, size, count;
};

bool fg_watchpoints_are_available(struct fg_error *error);

/* Opens the sampler with the watchpoints that the settings need, and completes those to suit its
 * ring buffers. */
bool fg_watchpoints_open(struct fg_sampler *sampler, struct fg_preload_settings *settings,
                         struct fg_error *error);

/* Fails if something other than the library wrote to the watched word. */
bool fg_watchpoints_read(const struct fg_perf_record *sample, struct fg_preload_report *report);

#endif
