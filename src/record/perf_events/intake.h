/* intake.h: from the records that were drained to prepared events in time order, and their stacks.
 */
#ifndef FG_PERF_EVENTS_INTAKE_H
#define FG_PERF_EVENTS_INTAKE_H

#include "perf/lookahead.h"
#include "perf/order.h"
#include "process/pins.h"
#include "record/perf_events/deep_stacks.h"
#include "record/perf_events/drain.h"
#include "record/perf_events/duplicates.h"
#include "record/perf_events/truncation.h"

/* The owner sets the fields up to `context`, and zeroes the rest. It must not move. */
struct fg_intake {
    struct fg_pipeline *pipeline;
    struct fg_pins *pins;
    const struct fg_evlist *evlist;
    unsigned jobs;
    bool may_overlap; /* some thread may have an event twice */
    /* May refuse a sample before its thread becomes known. */
    bool (*admit)(void *context, const struct fg_perf_record *sample);
    /* Takes a prepared event without its stack. */
    void (*take)(void *context, const struct fg_perf_record *record, struct fg_event *event);
    /* May change a sample's bytes as it arrives; or NULL. */
    void (*repair)(void *context, const struct fg_perf_record *sample);
    void *context;

    struct fg_order order;
    struct fg_batch ready; /* single records, in order */
    size_t current;        /* the one being taken, as the lookahead counts them */
    uint64_t thinning;     /* only one in so many periodic samples is kept */
    struct fg_lookahead lookahead;
    struct fg_duplicates duplicates;
    struct fg_deep_stacks deep_stacks;
    struct fg_raw_frames frames;

    struct fg_truncation_stats truncation;
    uint64_t damaged;                          /* records */
    uint64_t thinned, not_unwound, unreadable; /* samples */
};

void fg_intake_add(struct fg_intake *intake, const struct fg_batch *batch);

/* Takes the records that ordering still holds back. */
void fg_intake_flush(struct fg_intake *intake);

/* Sets the stack of the sample that `take` was given. It is valid until the next call. */
void fg_intake_unwind(struct fg_intake *intake, const struct fg_perf_record *record,
                      struct fg_event *sample);

/* Notes in the recording what was skipped, and what could not be unwound. */
void fg_intake_report(const struct fg_intake *intake, struct fg_profile *description);

/* Forgets the threads whose samples trailed their exit. */
void fg_intake_prune(struct fg_intake *intake);

void fg_intake_free(struct fg_intake *intake);

#endif
