/* part.h: a stretch of a recording that becomes one profile, and perhaps one .data.
 *
 * Most recordings are one part. A rotating one is many in a row, and each snapshot of a flight
 * recorder is one. As a sink it passes events on to its aggregator and its writer. */
#ifndef FG_RECORD_PART_H
#define FG_RECORD_PART_H

#include "perf/writer.h"
#include "record/sources.h"

/* Both must outlive the part. */
struct fg_part_config {
    struct fg_sink *aggregator; /* which gives the snapshots */
    FILE *data;                 /* where to save the events, or NULL */
    bool is_spare; /* that file is only for if fgraph is killed: it may fail, and is not finished */
};

struct fg_part {
    struct fg_sink sink;
    struct fg_part_config config;
    struct fg_recording recording; /* its own times, counts and description */
    struct fg_perf_writer *writer; /* or NULL */
    uint64_t checkpoints, last_checkpoint;
};

/* Returns NULL if the .data cannot be begun. */
struct fg_part *fg_part_open(struct fg_part_config config, const struct fg_source_context *context,
                             struct fg_error *error);

/* Comes once, after the pipeline has begun and before any event. */
void fg_part_begin(struct fg_part *part, struct fg_pipeline *pipeline, uint64_t start_time);

/* Replaces its description by a copy of this one. */
void fg_part_describe(struct fg_part *part, const struct fg_profile *description);

/* Whether it has a .data that must be finished, as opposed to none or a spare one. */
static inline bool fg_part_is_saved(const struct fg_part *part)
{
    return part->writer && !part->config.is_spare;
}

/* Whether a snapshot could still be taken and drawn. */
bool fg_part_has_memory_to_finish(const struct fg_part *part);

bool fg_part_snapshot(struct fg_part *part, struct fg_profile *profile, struct fg_error *error);

/* Takes a last snapshot, and completes the .data. A part that has samples is saved even if they
 * make no graph. */
bool fg_part_finish(struct fg_part *part, struct fg_profile *profile, struct fg_error *error);

void fg_part_free(struct fg_part *part);

#endif
