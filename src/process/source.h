/* source.h: what produces events: perf's ring buffers, probes on malloc, or a perf.data.
 *
 * A source embeds this as its first member. Its constructor is given the pipeline that it emits to.
 * What it says once and for all goes to the description of that pipeline's recording. */
#ifndef FG_PROCESS_SOURCE_H
#define FG_PROCESS_SOURCE_H

#include "base/error.h"

struct fg_profile;
struct fg_source;

struct fg_source_ops {
    /* Prepares all that can fail. No event is emitted yet. */
    bool (*open)(struct fg_source *source, struct fg_error *error);

    /* Turns the events on, and emits those that describe what is already there. May be NULL. */
    void (*start)(struct fg_source *source);

    /* Emits the events that are ready, without waiting. Returns false when no more can come. */
    bool (*poll)(struct fg_source *source);

    /* Emits all that has happened by now, and if asked the waits that are still open, which are
     * provisional. Only recorders have it. */
    void (*catch_up)(struct fg_source *source, bool with_open_waits);

    /* Adds its notes and facts on all that it has emitted. Only recorders have it. */
    void (*report)(struct fg_source *source, struct fg_profile *description);

    /* Turns the events off, and emits all that were held back. Fails if input was unreadable. */
    bool (*stop)(struct fg_source *source, struct fg_error *error);

    /* After `stop`, and only if no sample came: says why, if the source knows better. */
    void (*explain_no_samples)(const struct fg_source *source, struct fg_error *error);

    /* May follow any of the others. */
    void (*free)(struct fg_source *source);
};

struct fg_source {
    const struct fg_source_ops *ops;
};

#endif
