/* join.h: merging the files of one host on their times of day, into one timeline.
 *
 * Only the last file settles whether all can be joined, and which is the earliest. So each is first
 * given a slot after those before it, and moved to its place at the end. */
#ifndef FG_JOIN_H
#define FG_JOIN_H

#include "profile/profile.h"

struct fg_join_part {
    struct fg_time_of_day start;
    uint64_t begin, end; /* of what it covers, in nanoseconds since 1970 */
    uint64_t slot;       /* added to its times until the end */
    uint64_t place;      /* added to them from then on */
};

/* Starts zeroed. */
struct fg_join {
    FG_VECTOR(struct fg_join_part) parts;
    uint64_t next_slot;
    bool is_abandoned;
    bool has_others; /* set by the caller if it passed over files, so that even one is joined */
};

/* Call this before `part` is merged into `sum`, which is empty for the first. */
void fg_join_add(struct fg_join *join, struct fg_profile *sum, struct fg_profile *part);

/* If there were several parts, all of one host and with the time of day, gives the sum their
 * timeline, start and duration. Otherwise each part's times count from its own start. */
void fg_join_finish(struct fg_join *join, struct fg_profile *sum);

#endif
