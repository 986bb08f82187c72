/* consumer.h: from the kernel's records to a profile, whether they come from a file or a ring. */
#ifndef FG_PERF_CONSUMER_H
#define FG_PERF_CONSUMER_H

#include "collapse/perf/chain.h"
#include "collapse/perf/heap.h"
#include "collapse/perf/stacker.h"
#include "collapse/perf/tracepoints.h"

struct fg_deferred;

/* What went wrong while recording. */
struct fg_mishaps {
    uint64_t lost, lost_by_count; /* perf repeats in the second what the kernel said in the first */
    uint64_t throttles, damaged, cut, unfinished, negative_weights;
    bool has_hardware_trace;
};

struct fg_consumer {
    struct fg_read_options options;
    struct fg_profile *profile;
    struct fg_perf_events events;
    struct fg_tracepoints tracepoints;
    struct fg_dsos dsos;
    struct fg_tasks tasks;
    struct fg_chain_builder chains;
    struct fg_sites sites;
    struct fg_stacker stacker;
    struct fg_aggregator aggregator;
    bool has_started, is_split;    /* the latter, among the files of a directory */
    uint64_t start_time, end_time; /* of the recording, or 0 if unknown */
    char *release;                 /* of the recorded kernel */

    struct fg_map counts; /* the last value of each counter that samples carry */
    FG_VECTOR(struct fg_deferred) deferred;
    struct fg_heap heap;
    uint64_t samples, chains_built;
    size_t moments_kept; /* when the timeline was last thinned */
    struct fg_mishaps mishaps;
    const struct fg_perf_event *unweighed; /* the event that lacks the field of --weight */
};

/* The consumer must not move. The events, and what is known of the machine, are added after this.
 */
bool fg_consumer_init(struct fg_consumer *consumer, struct fg_profile *profile,
                      const struct fg_read_options *options, struct fg_error *error);
void fg_consumer_free(struct fg_consumer *consumer);

/* Takes the bytes of a record, in time order. */
void fg_consumer_take(struct fg_consumer *consumer, struct fg_text bytes);

/* Fails if the event lacks the field of --weight. */
bool fg_consumer_check_weight(const struct fg_consumer *consumer, const struct fg_perf_event *event,
                              struct fg_error *error);

/* Names what is left to name, and gives the profile its unit and its notes. */
bool fg_consumer_finish(struct fg_consumer *consumer, struct fg_error *error);

/* Between the consumer's own files: */
void fg_consumer_note_mishaps(const struct fg_consumer *consumer);

#endif
