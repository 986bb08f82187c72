/* time_of_day.h: dates and clock times, in the recorded machine's zone and never in that of TZ. */
#ifndef FG_TIME_OF_DAY_H
#define FG_TIME_OF_DAY_H

#include "base/text.h"

#define FG_DAY (INT64_C(86400) * 1000000000)

/* Ties a clock to the time of day. */
struct fg_time_of_day {
    uint64_t epoch;     /* when the clock read 0, in nanoseconds since 1970; 0 if that is unknown */
    int32_t utc_offset; /* of the recorded machine's local time, in seconds; 0 if that is unknown */
};

/* Returned by value, for use within one expression. */
struct fg_time_text {
    char text[80];
};

/* For numbers from a file. The result is unknown unless they are plausible. */
struct fg_time_of_day fg_time_of_day_of(uint64_t epoch, int64_t utc_offset);

/* Each `time` below is a reading of `clock`, in nanoseconds. */

/* Nanoseconds since 1970 began in the clock's zone. */
int64_t fg_time_local(struct fg_time_of_day clock, uint64_t time);

/* 10:16:05.250, cut to at most 9 `decimals` */
struct fg_time_text fg_time_clock(struct fg_time_of_day clock, uint64_t time, unsigned decimals);
/* 2026-03-14 */
struct fg_time_text fg_time_date(struct fg_time_of_day clock, uint64_t time);
/* UTC, or UTC+05:30 */
struct fg_time_text fg_time_zone(struct fg_time_of_day clock);
/* 2026-03-14 10:16:05 to 10:17:05 UTC+05:30. The end has a date if that differs. */
struct fg_time_text fg_time_span(struct fg_time_of_day clock, uint64_t time, uint64_t duration);
/* 2026-03-14T10:16:05.250000000+05:30 */
struct fg_time_text fg_time_rfc3339(struct fg_time_of_day clock, uint64_t time);

/* The least interval between an axis's ticks, of `min` nanoseconds or more, that is round on a
 * clock. */
uint64_t fg_time_round_step(double min);
/* The first time from `time` on at which the local time is a multiple of `step`. */
uint64_t fg_time_round_up(struct fg_time_of_day clock, uint64_t time, uint64_t step);
/* The label of such a tick: only the digits that `step` changes, or the date at midnight. */
struct fg_time_text fg_time_tick(struct fg_time_of_day clock, uint64_t time, uint64_t step);

/* A local time that the user typed. */
struct fg_clock_time {
    int64_t local; /* as fg_time_local; without a date, nanoseconds since midnight */
    bool given, has_date;
};

/* Reads HH:MM[:SS[.fraction]], with or without YYYY-MM-DD and a T or a space before it. */
bool fg_clock_time_parse(const char *text, struct fg_clock_time *time);

/* The offset that fg_time_zone wrote, or 0 for any other text. */
int32_t fg_time_zone_parse(struct fg_text text);

#endif
