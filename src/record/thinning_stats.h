/* thinning_stats.h: saying in the header how events were traced, and whether they were sampled. */
#ifndef FG_RECORD_THINNING_STATS_H
#define FG_RECORD_THINNING_STATS_H

#include "profile/profile.h"

#define FG_METHOD_FACT "traced by"

/* A zeroed one is empty. */
struct fg_thinning_stats {
    uint64_t kept, represented;
    uint64_t largest_sampled; /* the size of the largest event that stood for several */
};

static inline void fg_thinning_stats_add(struct fg_thinning_stats *stats, uint64_t size,
                                         uint64_t count)
{
    stats->kept++;
    stats->represented += count;
    if (count > 1)
        stats->largest_sampled = FG_MAX(stats->largest_sampled, size);
}

/* Adds a fact and a hint if any were sampled. `events` is a plural, such as "waits". */
void fg_thinning_stats_report(const struct fg_thinning_stats *stats, const char *events,
                              enum fg_unit unit, struct fg_profile *description);

#endif
