/* histogram.h: one of bpftrace's hist() or lhist() maps, printed again and again. */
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
    uint64_t beyond_range; /* the count in lhist's last bucket, which has no end */
};

/* Whether the line is like "[2, 4)   17 |@@@   |". */
bool fg_histogram_is_bucket(struct fg_text line);

/* Starts the buckets of a key. Those of all keys are summed. */
void fg_histogram_begin(struct fg_histogram *histogram, uint64_t key, const struct fg_clock *clock);

/* Returns false if the line is not a bucket. */
bool fg_histogram_add(struct fg_histogram *histogram, struct fg_text line);

/* Gives the profile its measurements and their times. */
bool fg_histogram_measure(const struct fg_histogram *histogram, const struct fg_clock *clock,
                          struct fg_profile *profile, struct fg_error *error);

void fg_histogram_free(struct fg_histogram *histogram);

#endif
