/* window.h: the part of a recording that --time chooses. */
#ifndef FG_AGGREGATE_WINDOW_H
#define FG_AGGREGATE_WINDOW_H

#include "profile/profile.h"

/* The range [from, to), in nanoseconds since the start. A zeroed window contains everything. */
struct fg_window {
    uint64_t from, to;
    bool given;
    /* The ends that were given as times of day. Each is open until fg_window_place sets it. */
    struct fg_clock_time clock_from, clock_to;
};

static inline bool fg_window_has_clock(struct fg_window window)
{
    return window.clock_from.given || window.clock_to.given;
}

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

/* Cuts the time that a profile covers down to the window. */
static inline void fg_window_cut(struct fg_window window, struct fg_origin *origin)
{
    fg_window_clip(window, &origin->skipped, &origin->duration);
}

#endif
