/* window.h: the part of a recording that --time chooses. */
#ifndef FG_AGGREGATE_WINDOW_H
#define FG_AGGREGATE_WINDOW_H

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

/* The range [from, to), in nanoseconds since the start. A zeroed window contains everything. */
struct fg_window {
    uint64_t from, to;
    bool given;
};

static inline bool fg_window_holds(struct fg_window window, uint64_t time)
{
    return !window.given || (time >= window.from && time < window.to);
}

/* Cuts a span of time down to the window, and tells whether any of it is left. */
static inline bool fg_window_clip(struct fg_window window, uint64_t *start, uint64_t *length)
{
    if (!window.given)
        return true;
    uint64_t end = FG_MIN(*start + *length, window.to);
    *start = FG_MAX(*start, window.from);
    *length = end > *start ? end - *start : 0;
    return *length > 0;
}

/* How much of a recording that lasted `duration` is in the window. */
static inline uint64_t fg_window_length(struct fg_window window, uint64_t duration)
{
    uint64_t start = 0;
    fg_window_clip(window, &start, &duration);
    return duration;
}

#endif
