/* collector.h: turns single samples into a profile, as the user's options ask.
 *
 * For each sample a reader calls fg_collector_admit. If that gives a stack, the reader extends it
 * with the sample's frames, and calls fg_collector_add. */
#ifndef FG_COLLECTOR_H
#define FG_COLLECTOR_H

#include "base/buffer.h"
#include "collapse/options.h"
#include "collapse/waits.h"
#include "profile/profile.h"

enum fg_sample_field {
    FG_HAS_COMM = 1 << 0,
    FG_HAS_PID = 1 << 1,
    FG_HAS_TID = 1 << 2,
    FG_HAS_CPU = 1 << 3,
    FG_HAS_TIME = 1 << 4,
    FG_HAS_PERIOD = 1 << 5,
    FG_HAS_EVENT = 1 << 6,
    FG_HAS_CHAIN = 1 << 7,
};

struct fg_sample {
    unsigned fields; /* which of the following were recorded */
    struct fg_text comm, event;
    int32_t pid, tid, cpu;
    uint64_t time, period;
};

struct fg_seen_event {
    uint64_t samples;
    bool kept;
};

struct fg_collector {
    struct fg_profile *profile;
    const struct fg_read_options *options;
    bool measures_waits;
    struct fg_waits waits;
    uint64_t switches, waits_without_frames;

    struct fg_names event_names;
    FG_VECTOR(struct fg_seen_event) events; /* by name id */
    const char *kept_event;                 /* NULL until one is seen */

    bool started;
    uint64_t start, end;
    unsigned fields; /* those of any admitted sample */

    struct fg_names comms;
    FG_VECTOR(bool) comm_matches; /* by name id */
    struct fg_buffer label;
};

/* `has_switches` says that the input records context switches. */
void fg_collector_init(struct fg_collector *collector, struct fg_profile *profile,
                       const struct fg_read_options *options, bool has_switches);
void fg_collector_free(struct fg_collector *collector);

/* Returns the stack on which the sample's frames stand, or FG_NO_STACK if it is not wanted. */
fg_stack_id fg_collector_admit(struct fg_collector *collector, const struct fg_sample *sample);
void fg_collector_add(struct fg_collector *collector, const struct fg_sample *sample,
                      fg_stack_id stack);

/* Takes a record of the thread's switch off a CPU, or onto one. */
void fg_collector_switch(struct fg_collector *collector, const struct fg_sample *thread, bool out);

/* Whether the rest of the input may come in any order, and so be shared among collectors. */
bool fg_collector_is_settled(const struct fg_collector *collector);

/* Starts a collector for a share of the input of `first`, which must be settled. */
void fg_collector_fork(struct fg_collector *collector, const struct fg_collector *first,
                       struct fg_profile *profile);
/* Adds what `other` has seen. Merging their profiles is the caller's job. */
void fg_collector_join(struct fg_collector *collector, const struct fg_collector *other);

/* Gives the profile its unit, origin and notes. Fails if the input lacks what was asked for. */
bool fg_collector_finish(struct fg_collector *collector, struct fg_error *error);

#endif
