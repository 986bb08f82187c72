#include "collapse/aggregate/window.h"

/* Local times, as fg_time_local gives them. */
struct span {
    int64_t from, to;
};

static struct span covered_by(const struct fg_origin *origin)
{
    int64_t from = fg_time_local(origin->start, origin->skipped);
    int64_t to = fg_time_local(origin->start, origin->skipped + origin->duration);
    return (struct span){from, FG_MAX(to, from + 1)};
}

/* The time from one time of day until the next occurrence of another. */
static int64_t time_until(int64_t from, int64_t to)
{
    return ((to - from) % FG_DAY + FG_DAY) % FG_DAY;
}

static bool has_date(struct fg_window window)
{
    return window.clock_from.has_date || window.clock_to.has_date;
}

/* The span of the ends that are times of day. With one end it is an instant. */
static struct span span_of(struct fg_window window)
{
    struct fg_clock_time from = window.clock_from.given ? window.clock_from : window.clock_to;
    struct fg_clock_time to = window.clock_to.given ? window.clock_to : from;
    if (!to.has_date)
        return (struct span){from.local, from.local + time_until(from.local, to.local)};
    return (struct span){from.has_date ? from.local : to.local - time_until(from.local, to.local),
                         to.local};
}

static struct span moved(struct span span, int64_t by)
{
    return (struct span){span.from + by, span.to + by};
}

/* Without a date the span recurs daily. Returns the first that meets the recording, or else the
 * nearest. */
static struct span span_near(struct fg_window window, struct span covered)
{
    struct span span = span_of(window);
    if (has_date(window))
        return span;
    struct span next =
        moved(span, covered.from + 1 + time_until(covered.from + 1, span.to) - span.to);
    struct span previous = moved(next, -FG_DAY);
    return next.from - covered.to < covered.from - previous.to ? next : previous;
}

bool fg_window_is_forward(struct fg_window window)
{
    if (!window.clock_from.given || !window.clock_to.given)
        return window.from < window.to;
    struct span span = span_of(window);
    bool passes_midnight = span.from / FG_DAY != span.to / FG_DAY;
    bool is_dated = window.clock_from.has_date && window.clock_to.has_date;
    return span.from < span.to &&
           (is_dated || !passes_midnight || span.to - span.from <= FG_DAY / 2);
}

struct fg_window fg_window_place(struct fg_window window, const struct fg_origin *origin)
{
    if (!fg_window_has_clock(window) || !origin->start.epoch)
        return window;
    struct span span = span_near(window, covered_by(origin));
    int64_t zero = fg_time_local(origin->start, 0);
    if (window.clock_from.given)
        window.from = (uint64_t)FG_MAX(span.from - zero, 0);
    if (window.clock_to.given)
        window.to = (uint64_t)FG_MAX(span.to - zero, 0);
    return window;
}

int64_t fg_window_day(struct fg_window window, const struct fg_origin *origin)
{
    return span_near(window, covered_by(origin)).from / FG_DAY;
}

bool fg_window_misses(struct fg_window window, const struct fg_origin *origin)
{
    uint64_t start = origin->skipped, length = FG_MAX(origin->duration, 1);
    return fg_window_has_clock(window) && origin->start.epoch &&
           !fg_window_clip(fg_window_place(window, origin), &start, &length);
}

bool fg_window_check(struct fg_window window, const struct fg_origin *origin,
                     struct fg_error *error)
{
    if (!fg_window_has_clock(window))
        return true;
    if (!origin->start.epoch)
        return fg_fail(error, "it does not have the time of day, so give --time in seconds from "
                              "its start; fgraph record and perf record -k mono keep it");
    struct span covered = covered_by(origin);
    struct fg_time_text when = fg_time_span(origin->start, origin->skipped, origin->duration);
    if (!has_date(window) && span_near(window, covered).from + FG_DAY < covered.to)
        return fg_fail(error, "it covers %s, so " FG_WINDOW_NEEDS_DATE, when.text);
    return !fg_window_misses(window, origin) ||
           fg_fail(error, "--time is outside it: it covers %s", when.text);
}
