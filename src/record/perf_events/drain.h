/* drain.h: copying records out of the ring buffers before those overflow.
 *
 * Each group of rings has a thread that drains them as they fill up, however long the caller is
 * busy. A stack copy keeps only the bytes that the kernel filled. */
#ifndef FG_PERF_EVENTS_DRAIN_H
#define FG_PERF_EVENTS_DRAIN_H

#include "perf/evlist.h"
#include "record/perf_events/rings.h"

/* Past this, the rings are left to overflow, and the kernel counts what is lost. */
enum { FG_MAX_BACKLOG = 256 << 20 };

/* Runs of whole records. A FINISHED_ROUND follows each pass over all the rings. */
struct fg_batch {
    struct fg_text *items;
    size_t count, capacity;
};

struct fg_drain;

/* The rings must outlive the result, and the evlist must not change. */
struct fg_drain *fg_drain_start(const struct fg_rings *rings, const struct fg_evlist *evlist);
void fg_drain_free(struct fg_drain *drain);

/* Returns all records since the last call. The batch is valid until the next call, and its records
 * until the one after that. */
const struct fg_batch *fg_drain_take(struct fg_drain *drain);

/* Whether a ring was ever found too full for the largest record. */
bool fg_drain_has_seen_full_ring(struct fg_drain *drain);

#endif
