/* aggregator.h: turns single samples into a profile, as the user's options ask.
 *
 * For each sample a reader calls fg_aggregator_admit. If that gives a stack, the reader extends it
 * with the sample's frames, and calls fg_aggregator_add. */
#ifndef FG_AGGREGATE_AGGREGATOR_H
#define FG_AGGREGATE_AGGREGATOR_H

#include "collapse/aggregate/threads.h"
#include "collapse/aggregate/waits.h"

/* What an event's samples are used for. */
enum fg_use {
    FG_USE_NONE,
    FG_USE_WEIGHT,
    FG_USE_SWITCH, /* the stack of the wait that is about to begin */
    FG_USE_WAIT,   /* a whole wait, whose length is the period */
};

struct fg_seen_event {
    uint64_t samples;
    enum fg_use use;
};

struct fg_aggregator {
    struct fg_profile *profile;
    const struct fg_read_options *options;
    struct fg_threads threads;

    struct fg_names event_names;
    FG_VECTOR(struct fg_seen_event) events; /* by name id */
    fg_name_id last_event;
    const char *kept_event, *wait_event; /* NULL until one is seen */

    bool started;
    uint64_t start, end;
    uint64_t early_samples; /* well before `start`, as where files were joined in the wrong order */
    unsigned fields;        /* those of any admitted sample */

    bool expects_switches,
        expects_clock; /* the recorder was asked for their records, whether or not any came */
    bool measures_waits, has_switch_records;
    struct fg_waits waits;
    struct fg_map last_on_cpu; /* the time of each CPU's last switch */
    uint64_t switches, wait_count, waits_without_frames, untimed_waits;
    FG_VECTOR(fg_stack_id) waiting_twins; /* by stack; 0 until made */
    FG_VECTOR(fg_stack_id) path;
};

/* `has_switches` says that the input records context switches. */
void fg_aggregator_init(struct fg_aggregator *aggregator, struct fg_profile *profile,
                        const struct fg_read_options *options, bool has_switches);
void fg_aggregator_free(struct fg_aggregator *aggregator);

/* Returns the stack on which the sample's frames stand, or FG_NO_STACK if it is not wanted. */
fg_stack_id fg_aggregator_admit(struct fg_aggregator *aggregator, const struct fg_sample *sample);

/* Adds the sample that was last admitted. */
void fg_aggregator_add(struct fg_aggregator *aggregator, const struct fg_sample *sample,
                       fg_stack_id stack);

/* Takes a record of the thread's switch off a CPU, or onto one. */
void fg_aggregator_switch(struct fg_aggregator *aggregator, const struct fg_sample *thread,
                          bool out);

/* Takes a record that says that others were lost. */
void fg_aggregator_lose(struct fg_aggregator *aggregator, const struct fg_sample *record);

/* Notes that the recording was running at the record's time, and returns that from its start. */
uint64_t fg_aggregator_see_time(struct fg_aggregator *aggregator, const struct fg_sample *record);

/* Counts a stack outright, at a time from the start. */
void fg_aggregator_count(struct fg_aggregator *aggregator, fg_stack_id stack, uint64_t time,
                         uint64_t weight);

/* Whether the rest of the input may come in any order, and so be shared among aggregators. */
bool fg_aggregator_is_settled(const struct fg_aggregator *aggregator);

/* Starts a aggregator for a share of the input of `first`, which must be settled. */
void fg_aggregator_fork(struct fg_aggregator *aggregator, const struct fg_aggregator *first,
                        struct fg_profile *profile);
/* Adds what `other` has seen. Merging their profiles is the caller's job. */
void fg_aggregator_join(struct fg_aggregator *aggregator, const struct fg_aggregator *other);

/* Gives the profile its unit, origin and notes. Fails if the input lacks what was asked for. */
bool fg_aggregator_finish(struct fg_aggregator *aggregator, struct fg_error *error);

/* Between the aggregator's own files: */
void fg_aggregator_add_wait_sample(struct fg_aggregator *aggregator, const struct fg_sample *sample,
                                   fg_stack_id stack, enum fg_use use);
void fg_aggregator_end_waits(struct fg_aggregator *aggregator);

#define FG_NO_TIME UINT64_MAX

#endif
