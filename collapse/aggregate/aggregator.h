/* aggregator.h: turns events into a profile, as the user's options ask.
 *
 * For each sample the caller calls fg_aggregator_admit. If that returns a stack, the caller extends
 * it with the sample's frames and calls fg_aggregator_add. All other events go to
 * fg_aggregator_take. */
#ifndef FG_AGGREGATE_AGGREGATOR_H
#define FG_AGGREGATE_AGGREGATOR_H

#include "collapse/aggregate/heap.h"
#include "collapse/aggregate/off_cpu.h"
#include "collapse/aggregate/threads.h"
#include "symbol/symbolizer.h"

/* What the samples of one name are used for. */
enum fg_use {
    FG_USE_NONE,
    FG_USE_WEIGHT,
    FG_USE_SWITCH, /* the stack of the wait that is about to begin; or with a span, of a whole one
                    */
    FG_USE_WAIT,   /* a whole wait, whose length is the weight */
    FG_USE_WAKEUP, /* the stack of whoever ends the wait of the peer */
    FG_USE_CALL,
};

struct fg_sample_type {
    uint64_t samples;
    enum fg_use use;
};

struct fg_aggregator {
    struct fg_read_options options;
    struct fg_sums sums;
    struct fg_threads threads;
    struct fg_off_cpu off_cpu;
    struct fg_calls calls;
    struct fg_heap heap;
    struct fg_symbolizer *symbolizer; /* of the raw frames in its stacks, or NULL if it has none */

    struct fg_names type_names;
    FG_VECTOR(struct fg_sample_type) types; /* by id in `type_names` */
    fg_name_id last_type;
    const char *kept_event, *wait_event; /* the names that are used; NULL until one is seen */
    enum fg_unit kept_unit;

    unsigned fields; /* those of any admitted sample */
    uint64_t
        early_samples; /* well before the start, as where files were joined in the wrong order */
    bool measures_waits;
    bool expects_switches, expects_clock; /* the recorder asked for them, even if none came */
};

/* `has_switches` says that the input records context switches. The aggregator must not move. */
void fg_aggregator_init(struct fg_aggregator *aggregator, struct fg_profile *profile,
                        const struct fg_read_options *options, bool has_switches);
void fg_aggregator_free(struct fg_aggregator *aggregator);

/* Returns false only if fg_aggregator_admit would reject the sample. It counts nothing. */
bool fg_aggregator_may_want(struct fg_aggregator *aggregator, const struct fg_event *sample);

/* Returns the stack that the sample's frames go on top of, or FG_NO_STACK if it is not wanted. */
fg_stack_id fg_aggregator_admit(struct fg_aggregator *aggregator, const struct fg_event *sample);

/* Adds the sample that was last admitted. Its texts need not be valid any more. */
void fg_aggregator_add(struct fg_aggregator *aggregator, const struct fg_event *sample,
                       fg_stack_id stack);

void fg_aggregator_take(struct fg_aggregator *aggregator, const struct fg_event *event);

/* Whether the rest of the input may come in any order, and so be shared among aggregators. */
bool fg_aggregator_is_settled(const struct fg_aggregator *aggregator);

/* Starts an aggregator for a share of the input of `first`, which must be settled. */
void fg_aggregator_fork(struct fg_aggregator *aggregator, const struct fg_aggregator *first,
                        struct fg_profile *profile);

/* Adds what `other` has seen. Merging their profiles is the caller's job. */
void fg_aggregator_join(struct fg_aggregator *aggregator, const struct fg_aggregator *other);

#endif
