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

/* Whether it begins before it ends. Without dates it may pass midnight, if it lasts 12 hours or
 * less. */
bool fg_window_is_forward(struct fg_window window);

/* Turns the ends that are times of day into times on a profile's timeline. Without a date they are
 * those within the time that the profile covers, or else the nearest to it. */
struct fg_window fg_window_place(struct fg_window window, const struct fg_origin *origin);

/* The day that this takes them to mean, counted from 1970. */
int64_t fg_window_day(struct fg_window window, const struct fg_origin *origin);

/* Whether it has times of day, and the profile is known to lie outside it. */
bool fg_window_misses(struct fg_window window, const struct fg_origin *origin);

/* Fails if it has times of day that the profile lacks, misses, or has more than once. */
bool fg_window_check(struct fg_window window, const struct fg_origin *origin,
                     struct fg_error *error);

#define FG_WINDOW_NEEDS_DATE "--time could mean several days; give the date, as YYYY-MM-DDTHH:MM:SS"

#endif
