/* sampler.h: what every source that is built on perf events shares.
 *
 * It opens a plan's events on the targets, drains their ring buffers, and turns the records into
 * prepared events in time order. The source decides what each becomes. */
#ifndef FG_PERF_EVENTS_SAMPLER_H
#define FG_PERF_EVENTS_SAMPLER_H

#include "perf/tracepoints.h"
#include "record/perf_events/counters.h"
#include "record/perf_events/intake.h"
#include "record/perf_events/uncloning.h"
#include "record/sources.h"

/* A source embeds this as its first member, and sets the fields up to `spares_switches`. */
struct fg_sampler {
    struct fg_source source;
    struct fg_source_context *context;
    /* Takes a prepared event without its stack, and delivers whatever it makes of it. */
    void (*take)(struct fg_sampler *sampler, const struct fg_perf_record *record,
                 struct fg_event *event);
    /* May refuse a sample before its thread becomes known; or NULL. */
    bool (*admit)(struct fg_sampler *sampler, const struct fg_perf_record *sample);
    /* May change a sample's bytes before anything unwinds it; or NULL. It is passed the sampler. */
    void (*repair)(void *context, const struct fg_perf_record *sample);
    bool spares_switches; /* it opens no counters, which add to the cost of each switch */

    struct fg_plan plan;
    struct fg_tracepoints tracepoints;
    struct fg_targets targets;
    struct fg_ids processes; /* those that were running at the start */
    struct fg_rings rings;
    struct fg_drain *drain; /* once it has started */
    struct fg_intake intake;
    struct fg_counters counters;
    uint64_t known_losses; /* of events that the source opened itself */
    struct fg_uncloning uncloning;

    /* Once it has stopped or caught up: the CPU time that the kernel charged to the targets, or 0
     * if that is unknown, and the part of it that no event saw. */
    uint64_t cpu_time, missed_time;
};

/* Checks the permissions and prepares an empty plan. `needs_proc` says that the source reads /proc
 * even for a command that fgraph starts. */
bool fg_sampler_init(struct fg_sampler *sampler, bool needs_proc, struct fg_error *error);

/* Opens the events that the source has added to the plan. */
bool fg_sampler_open(struct fg_sampler *sampler, struct fg_error *error);

/* Tells the session that samples of this name will come. A name that it knows is passed over. */
void fg_sampler_announce(struct fg_sampler *sampler, const char *name, struct perf_event_attr attr,
                         const struct fg_fields *fields);

/* Adds the processes that are recorded as a whole, as they are now. */
void fg_sampler_list_processes(const struct fg_sampler *sampler, struct fg_ids *processes);

/* Sets the error and returns true if lost records or missed time explain a lack of samples. */
bool fg_sampler_explain_no_samples(const struct fg_sampler *sampler, struct fg_error *error);

/* As the operations of a source. */
void fg_sampler_start(struct fg_source *source);
bool fg_sampler_poll(struct fg_source *source);
void fg_sampler_catch_up(struct fg_source *source, bool with_open_waits);
void fg_sampler_report(struct fg_source *source, struct fg_profile *description);
bool fg_sampler_stop(struct fg_source *source, struct fg_error *error);

/* Closes the events and their ring buffers. It may be called again. */
void fg_sampler_close(struct fg_sampler *sampler);

/* Closes it, and frees all but the source itself. */
void fg_sampler_free(struct fg_sampler *sampler);

#endif
