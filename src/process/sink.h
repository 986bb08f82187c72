/* sink.h: what takes events: the aggregator, the .data writer, the language runtimes.
 *
 * A sink embeds this as its first member. Only `take` is required. */
#ifndef FG_PROCESS_SINK_H
#define FG_PROCESS_SINK_H

#include "process/event.h"
#include "process/recording.h"
#include "symbol/symbolizer.h"

struct fg_sink;

struct fg_sink_ops {
    /* Comes once, before any event or snapshot. Both arguments outlive the sink's use. */
    void (*begin)(struct fg_sink *sink, const struct fg_recording *recording,
                  struct fg_symbolizer *symbolizer);

    /* Asked before a sample is unwound. If no sink wants its stack, it comes without one. */
    bool (*wants_stack)(struct fg_sink *sink, const struct fg_event *sample);

    void (*take)(struct fg_sink *sink, const struct fg_event *event);

    /* Fills an empty profile with the events so far, symbolized. More events may follow, and the
     * snapshot has no effect on how they count. The profile may have notes even if this fails. */
    bool (*snapshot)(struct fg_sink *sink, struct fg_profile *profile, struct fg_error *error);

    /* About how many bytes a snapshot would take now. Required with `snapshot`. */
    size_t (*snapshot_size)(const struct fg_sink *sink);
};

struct fg_sink {
    const struct fg_sink_ops *ops;
};

#endif
