/* rings.h: the ring buffers that the kernel writes records to, one for each CPU, and draining them.
 */
#ifndef FG_PERF_EVENTS_RINGS_H
#define FG_PERF_EVENTS_RINGS_H

#include "base/error.h"
#include "perf/evlist.h"
#include "record/perf_events/syscall.h"

struct fg_rings;

/* Where locked memory is short, it halves `size` down to `min_size`. Both are in bytes. */
struct fg_rings *fg_rings_open(const struct fg_ids *cpus, uint64_t size, uint64_t min_size,
                               struct fg_error *error);
void fg_rings_close(struct fg_rings *rings);

uint64_t fg_rings_size(const struct fg_rings *rings);

/* Whether a ring was ever found too full for the largest record. */
bool fg_rings_have_filled(struct fg_rings *rings);

/* Sends an event's records to the ring of its CPU. */
bool fg_rings_connect(const struct fg_rings *rings, int event, int32_t cpu);

/* From now on a thread drains any ring that fills up, however long the caller is busy. The evlist
 * must not change. */
void fg_rings_watch(struct fg_rings *rings, const struct fg_evlist *evlist);

/* Returns all records since the last call, valid until the next. A FINISHED_ROUND follows each pass
 * over the rings, and a stack copy has only the bytes that the kernel filled. */
struct fg_text fg_rings_take(struct fg_rings *rings);

#endif
