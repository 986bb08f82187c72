/* clock.h: the times of day that a tool prints before each round of its output. */
#ifndef FG_DUMPS_CLOCK_H
#define FG_DUMPS_CLOCK_H

#include "base/number.h"
#include "base/text.h"
#include "base/vector.h"

/* A zeroed clock has seen no time. */
struct fg_clock {
    FG_VECTOR(uint64_t) ticks; /* nanoseconds since the first, in rising order */
    uint64_t last;             /* as it was printed */
};

/* Whether the line is only a time, such as "12:30:05", "12:30:05:" or "[12:30:05]". */
bool fg_clock_is_time(struct fg_text line);

/* Whether it is only a date and time in UTC, such as "2026-01-31T12:30:05.250Z". */
bool fg_clock_is_instant(struct fg_text line);

/* Adds a tick if the line has a time, "12:30:05" or "12:30:05.250", perhaps after "2026-01-31". */
bool fg_clock_take(struct fg_clock *clock, struct fg_text line);

/* The median time between ticks, or one second if it is unknown. */
uint64_t fg_clock_interval(const struct fg_clock *clock);

#endif
