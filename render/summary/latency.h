/* latency.h: the count and the percentiles of timed calls. */
#ifndef FG_SUMMARY_LATENCY_H
#define FG_SUMMARY_LATENCY_H

#include "profile/profile.h"

enum { FG_PERCENTILE_COUNT = 4 };

/* "p50", "p90", "p99" and "max". */
extern const char *const fg_percentile_names[FG_PERCENTILE_COUNT];
extern const unsigned fg_percentile_ranks[FG_PERCENTILE_COUNT]; /* in percent */

struct fg_latency {
    struct fg_text name, module;
    uint64_t count;
    uint64_t percentiles[FG_PERCENTILE_COUNT]; /* in nanoseconds, weighted by the calls' counts */
    double total;                              /* of the durations */
};

/* A row for each timed function, with the largest total first. free(items) releases it. */
struct fg_latencies {
    struct fg_latency *items;
    size_t count, capacity;
    struct fg_latency all;
};

void fg_latencies_build(struct fg_latencies *latencies, const struct fg_profile *profile);

#endif
