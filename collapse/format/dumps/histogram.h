/* histogram.h: a histogram that a tracer printed again and again. */
#ifndef FG_DUMPS_HISTOGRAM_H
#define FG_DUMPS_HISTOGRAM_H

#include "base/map.h"
#include "collapse/format/dumps/clock.h"
#include "profile/profile.h"

struct fg_histogram_snapshot {
    size_t ticks; /* the clock's tick count when it was printed */
    uint64_t total;
};

/* A zeroed histogram is empty. */
struct fg_histogram {
    FG_VECTOR(struct fg_measurement) buckets; /* each time is an index into `snapshots` */
    FG_VECTOR(struct fg_histogram_snapshot) snapshots;
    struct fg_map keys;    /* those of the last snapshot */
    size_t max_keys;       /* in any snapshot */
    uint64_t beyond_range; /* the count in lhist's last bucket, which has no end */
};

/* The ends of the notes that tell a tool's user what to do. */
struct fg_histogram_advice {
    const char *repeat;    /* it was printed once */
    const char *add_times; /* it has no times */
    const char *clear;     /* it looks like a running total */
};

/* Starts the buckets of a key. Those of all keys are summed. */
void fg_histogram_begin(struct fg_histogram *histogram, uint64_t key, const struct fg_clock *clock);

/* Adds a bucket to the last key. One of its bounds may be infinite. Returns false if they are not
 * a range. */
bool fg_histogram_add(struct fg_histogram *histogram, struct fg_measurement bucket);

/* Gives the profile its measurements and their times. */
bool fg_histogram_measure(const struct fg_histogram *histogram, const struct fg_clock *clock,
                          const struct fg_histogram_advice *advice, struct fg_profile *profile,
                          struct fg_error *error);

void fg_histogram_free(struct fg_histogram *histogram);

#endif
