/* profile.h: the model that every reader fills and every writer reads. */
#ifndef FG_PROFILE_H
#define FG_PROFILE_H

#include "base/error.h"
#include "base/time_of_day.h"
#include "profile/builds.h"
#include "profile/change_options.h"
#include "profile/line_table.h"
#include "profile/locations.h"
#include "profile/stacks.h"

enum fg_unit {
    FG_UNIT_UNKNOWN, /* bare folded text does not say */
    FG_UNIT_SAMPLES,
    FG_UNIT_EVENTS, /* occurrences of the origin's event, such as cycles */
    FG_UNIT_NANOSECONDS,
    FG_UNIT_BYTES,
    FG_UNIT_COUNT
};

/* A self value for each stack, excluding its descendants. Missing items are 0. */
struct fg_column {
    uint64_t *items;
    size_t count, capacity;
    uint64_t total;
    bool overflowed;
};

enum fg_column_id {
    FG_WEIGHTS,
    FG_SAMPLES, /* all 0 where the input has no sample counts */
    /* In a comparison these two are the side before, and the two above the side after. */
    FG_BASELINE_WEIGHTS,
    FG_BASELINE_SAMPLES,
    /* The part of FG_SAMPLES that is inferred: n - 1 for each event that was kept to stand for n.
     */
    FG_UNOBSERVED,
    FG_COLUMN_COUNT
};

/* A sample, or the start of a wait; or the sum of several, where the origin has a bucket. Without
 * one, `samples` is how many events this one was kept to stand for. */
struct fg_timed_sample {
    uint64_t time; /* nanoseconds since the start; 0 in input without times */
    uint64_t weight;
    fg_stack_id stack;
    uint32_t samples;
    uint32_t tid; /* 0 if unknown, and in the sum of a bucket */
};

static inline double fg_timed_sample_mean(struct fg_timed_sample sample)
{
    return (double)sample.weight / sample.samples;
}

/* A value without a stack, or the count of a histogram's bucket. Only heat maps draw these. The
 * origin's event names their unit. */
struct fg_measurement {
    uint64_t time;       /* nanoseconds since the start */
    double value, limit; /* `limit` is a bucket's upper bound, or else equal to `value` */
    uint64_t count;
};

/* A call that was timed. The timed samples that belong to it have its time, which is unique. */
struct fg_call {
    uint64_t time;     /* at which it began, in nanoseconds since the start */
    uint64_t duration; /* of one call */
    uint32_t count;    /* how many calls it stands for */
    fg_frame_id function;
};

/* The bytes that were live, at most, from a time until the next level's. */
struct fg_level {
    uint64_t time, bytes;
};

enum fg_time_kind { FG_WALL_TIME, FG_CPU_TIME, FG_TIME_KINDS };

struct fg_run_entry {
    uint64_t weight, samples;
    fg_stack_id stack;
    uint32_t block;
    uint64_t unobserved; /* as FG_UNOBSERVED */
};

/* One of the recordings that a comparison sums, cut into consecutive blocks. It lists only the
 * stacks that each block has. */
struct fg_run {
    FG_VECTOR(struct fg_run_entry) entries;
    uint32_t blocks; /* 1 if the recording has no times */
    bool has_samples, is_baseline;
    uint64_t times[FG_TIME_KINDS]; /* nanoseconds, if fgraph ran and timed it; otherwise 0 */
};

/* The event name of a profile that combines on-CPU and off-CPU time. */
#define FG_WALL_CLOCK "wall-clock"

/* That of a profile whose weights are the durations of calls. */
#define FG_LATENCY "latency"

/* A time on the timeline that none of the joined files covers. */
struct fg_gap {
    uint64_t from, to;
};

/* Where a profile came from. Each string is owned, or NULL if unknown. */
struct fg_origin {
    char *event, *command, *host;
    struct fg_time_of_day start; /* of the timeline */
    uint64_t skipped;            /* the time on the timeline at which the profile begins */
    uint64_t duration;           /* nanoseconds, from then */
    uint64_t bucket; /* the timeline's times are rounded down to multiples of this, if not 0 */
    struct fg_change_options judged;       /* of a saved comparison; otherwise its scale is 0 */
    bool timed;                            /* the samples have times */
    bool waits;                            /* the weights are time spent off the CPU */
    bool drops_short_waits, drops_a_state; /* as asked when it was read, or when it was saved */
    bool joined;                           /* several files were merged on their times of day */
    FG_VECTOR(struct fg_gap) gaps; /* between those files, in time order; owned, and not saved */
};

enum fg_severity {
    FG_HINT,    /* about this run of fgraph */
    FG_WARNING, /* about the profile, so it is saved with it */
};

/* A sentence on quality, with its remedy. */
struct fg_note {
    enum fg_severity severity;
    char *text;
    const char *source; /* the input's name, or NULL */
    size_t repeats;     /* how many other inputs had the same note */
};

/* A measurement of the whole run, ready to show. */
struct fg_fact {
    char *label, *value;
};

#define FG_INPUTS_FACT "inputs" /* the label of the files that a comparison was made of */
#define FG_FOLDED_FACT "interpreter frames" /* the label of the fact that they are folded away */
#define FG_PEAK_FACT "peak"                 /* the label of the most bytes that were live */
#define FG_SAMPLED_FACTS "sampled " /* begins the label of each kind of event that was sampled */

struct fg_profile {
    struct fg_frames frames;
    struct fg_stacks stacks;
    struct fg_line_table lines; /* filled only where the output shows lines */
    struct fg_builds builds;    /* of the DSOs that fgraph symbolized it with */
    struct fg_column columns[FG_COLUMN_COUNT];
    FG_VECTOR(struct fg_timed_sample) timeline; /* filled only where the output needs it */
    FG_VECTOR(struct fg_measurement) measurements;
    FG_VECTOR(struct fg_call) calls;   /* in any order. With any, the timeline is always filled */
    FG_VECTOR(struct fg_level) levels; /* of live memory, in time order */
    FG_VECTOR(struct fg_run) runs;     /* in a comparison: one or more for each side */
    enum fg_unit unit;
    unsigned decimals; /* weights are in units of 10^-decimals */
    bool is_comparison;
    struct fg_origin origin;
    FG_VECTOR(struct fg_note) notes;
    FG_VECTOR(struct fg_fact) facts;
};

void fg_profile_init(struct fg_profile *profile);
void fg_profile_free(struct fg_profile *profile);

void fg_profile_forget_runs(struct fg_profile *profile);

static inline uint64_t fg_column_get(const struct fg_column *column, fg_stack_id stack)
{
    return stack < column->count ? column->items[stack] : 0;
}

void fg_column_add(struct fg_column *column, fg_stack_id stack, uint64_t amount);

void fg_column_clear(struct fg_column *column);

/* The largest number that divides `step` and every item. */
uint64_t fg_column_step(const struct fg_column *column, uint64_t step);

/* Multiplies every item. */
void fg_column_scale(struct fg_column *column, uint64_t factor);

static inline size_t fg_profile_stack_count(const struct fg_profile *profile)
{
    return profile->stacks.rows.count;
}

/* Whether any column has a number for the stack. */
static inline bool fg_profile_counts(const struct fg_profile *profile, fg_stack_id stack)
{
    uint64_t any = 0;
    for (size_t i = 0; i < FG_COLUMN_COUNT; i++)
        any |= fg_column_get(&profile->columns[i], stack);
    return any;
}

bool fg_profile_is_empty(const struct fg_profile *profile);

/* Fails if a column's total has outgrown 64 bits. If none has, no sum within a column can. */
bool fg_profile_check(const struct fg_profile *profile, struct fg_error *error);

/* Returns each stack's inclusive total (self plus descendants), for the caller to free. */
uint64_t *fg_profile_totals(const struct fg_profile *profile, const struct fg_column *column);

/* The largest number that divides every weight. */
uint64_t fg_profile_step(const struct fg_profile *profile);

/* Whether the stack's weight is off-CPU time, which starts at the sample's timestamp. */
bool fg_profile_is_wait(const struct fg_profile *profile, fg_stack_id stack);
/* Whether it is such time, during which the thread was ready to run. */
bool fg_profile_is_preemption(const struct fg_profile *profile, fg_stack_id stack);
/* Whether the stack's last frame has FG_FRAME_CHARGED. */
bool fg_profile_is_charged(const struct fg_profile *profile, fg_stack_id stack);

/* The highest of its levels, or 0. */
uint64_t fg_profile_peak(const struct fg_profile *profile);

/* Whether any weights are lengths of waits or calls, or sizes of allocations, and not periods of
 * samples. */
bool fg_profile_has_sizes(const struct fg_profile *profile);

void fg_profile_note(struct fg_profile *profile, enum fg_severity severity, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Moves `*note`, which starts as NULL, to the next warning. Returns false after the last. */
bool fg_profile_next_warning(const struct fg_profile *profile, const struct fg_note **note);
/* Moves the notes of `other` to the profile, and counts those that it has already. */
void fg_profile_take_notes(struct fg_profile *profile, struct fg_profile *other);
/* Drops the notes that `other` has too, if numbers are ignored. */
void fg_profile_drop_similar_notes(struct fg_profile *profile, const struct fg_profile *other);
void fg_profile_add_fact(struct fg_profile *profile, const char *label, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Returns the value of the fact with that label, or NULL. */
const char *fg_profile_fact(const struct fg_profile *profile, const char *label);
void fg_profile_forget_facts(struct fg_profile *profile);

/* Gives an empty profile the command, host, notes and facts of another. */
void fg_profile_copy_description(struct fg_profile *profile, const struct fg_profile *from);

/* The words that files use for a column and a unit. */
const char *fg_column_name(enum fg_column_id column);
const char *fg_unit_name(enum fg_unit unit);

/* What the weights count, in a word: "cycles", "nanoseconds". */
const char *fg_profile_unit_name(const struct fg_profile *profile);

#endif
