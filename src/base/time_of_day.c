#include "base/time_of_day.h"

#include "base/memory.h"
#include "base/number.h"

#include <stdarg.h>
#include <stdio.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, MAX_DECIMALS = 9, MAX_YEAR = 2115 };

/* In 2116. Sums of two such times fit in an int64_t. */
#define MAX_TIME ((uint64_t)(INT64_MAX - 4 * FG_DAY) / 2)

struct fg_time_of_day fg_time_of_day_of(uint64_t epoch, int64_t utc_offset)
{
    if (epoch < (uint64_t)FG_DAY || epoch > MAX_TIME || utc_offset <= -DAY || utc_offset >= DAY)
        return (struct fg_time_of_day){0};
    return (struct fg_time_of_day){.epoch = epoch, .utc_offset = (int32_t)utc_offset};
}

int64_t fg_time_local(struct fg_time_of_day clock, uint64_t time)
{
    int64_t utc = (int64_t)(FG_MIN(clock.epoch, MAX_TIME) + FG_MIN(time, MAX_TIME));
    return FG_MAX(utc + clock.utc_offset * (int64_t)FG_SECOND, 0);
}

__attribute__((format(printf, 1, 2))) static struct fg_time_text text_of(const char *format, ...)
{
    struct fg_time_text result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

struct fg_time_text fg_time_clock(struct fg_time_of_day clock, uint64_t time, unsigned decimals)
{
    uint64_t of_day = (uint64_t)(fg_time_local(clock, time) % FG_DAY);
    unsigned seconds = (unsigned)(of_day / FG_SECOND);
    struct fg_time_text result =
        text_of("%02u:%02u:%02u.%09u", seconds / HOUR, seconds / MINUTE % 60, seconds % MINUTE,
                (unsigned)(of_day % FG_SECOND));
    result.text[decimals ? strlen("HH:MM:SS.") + decimals : strlen("HH:MM:SS")] = '\0';
    return result;
}

struct fg_time_text fg_time_date(struct fg_time_of_day clock, uint64_t time)
{
    /* Noon, because gmtime_r subtracts leap seconds where TZ names a zone that has them. */
    time_t noon = (time_t)(fg_time_local(clock, time) / FG_DAY * DAY + DAY / 2);
    struct tm date = {0};
    gmtime_r(&noon, &date);
    return text_of("%04d-%02d-%02d", date.tm_year + 1900, date.tm_mon + 1, date.tm_mday);
}

static struct fg_time_text offset_of(struct fg_time_of_day clock)
{
    int seconds = abs(clock.utc_offset);
    return text_of("%c%02d:%02d", clock.utc_offset < 0 ? '-' : '+', seconds / HOUR,
                   seconds / MINUTE % 60);
}

struct fg_time_text fg_time_zone(struct fg_time_of_day clock)
{
    return text_of("UTC%s", clock.utc_offset ? offset_of(clock).text : "");
}

struct fg_time_text fg_time_span(struct fg_time_of_day clock, uint64_t time, uint64_t duration)
{
    uint64_t end = time + duration;
    struct fg_time_text date = fg_time_date(clock, time), last = fg_time_date(clock, end);
    struct fg_time_text zone = fg_time_zone(clock);
    if (!duration)
        return text_of("%s %s %s", date.text, fg_time_clock(clock, time, 0).text, zone.text);
    unsigned decimals = duration < FG_SECOND ? 3 : 0;
    last = strcmp(date.text, last.text) ? text_of("%s ", last.text) : (struct fg_time_text){0};
    return text_of("%s %s to %s%s %s", date.text, fg_time_clock(clock, time, decimals).text,
                   last.text, fg_time_clock(clock, end, decimals).text, zone.text);
}

struct fg_time_text fg_time_rfc3339(struct fg_time_of_day clock, uint64_t time)
{
    return text_of("%sT%s%s", fg_time_date(clock, time).text,
                   fg_time_clock(clock, time, MAX_DECIMALS).text,
                   clock.utc_offset ? offset_of(clock).text : "Z");
}

uint64_t fg_time_round_step(double min)
{
    static const unsigned in_decade[] = {1, 2, 5}, in_sixty[] = {1, 2, 5, 10, 15, 30},
                          in_day[] = {1, 2, 3, 6, 12};
    for (uint64_t power = 1; power < FG_SECOND; power *= 10) {
        for (size_t i = 0; i < FG_COUNT(in_decade); i++) {
            if ((double)(power * in_decade[i]) >= min)
                return power * in_decade[i];
        }
    }
    for (uint64_t unit = FG_SECOND; unit < HOUR * FG_SECOND; unit *= 60) {
        for (size_t i = 0; i < FG_COUNT(in_sixty); i++) {
            if ((double)(unit * in_sixty[i]) >= min)
                return unit * in_sixty[i];
        }
    }
    for (size_t i = 0; i < FG_COUNT(in_day); i++) {
        if ((double)(HOUR * FG_SECOND * in_day[i]) >= min)
            return HOUR * FG_SECOND * in_day[i];
    }
    uint64_t step = FG_DAY;
    while ((double)step < min && step < MAX_TIME)
        step *= 2;
    return step;
}

uint64_t fg_time_round_up(struct fg_time_of_day clock, uint64_t time, uint64_t step)
{
    return time + (step - (uint64_t)fg_time_local(clock, time) % step) % step;
}

struct fg_time_text fg_time_tick(struct fg_time_of_day clock, uint64_t time, uint64_t step)
{
    if (fg_time_local(clock, time) % FG_DAY == 0)
        return fg_time_date(clock, time);
    unsigned decimals = 0;
    while (step % fg_power_of_ten(MAX_DECIMALS - decimals))
        decimals++;
    struct fg_time_text label = fg_time_clock(clock, time, decimals);
    if (step % (MINUTE * FG_SECOND) == 0)
        label.text[strlen("HH:MM")] = '\0';
    return label;
}

/* Takes a number of that many digits, which must be `max` or less. */
static bool take_digits(struct fg_text *text, size_t count, int max, int *value)
{
    uint64_t number;
    if (text->length < count ||
        !fg_text_to_decimal(fg_text_before(*text, text->data + count), &number) ||
        number > (uint64_t)max)
        return false;
    *text = fg_text_between(text->data + count, text->data + text->length);
    *value = (int)number;
    return true;
}

static bool take_date(struct fg_text *text, int64_t *midnight)
{
    int year, month, day;
    if (!take_digits(text, 4, MAX_YEAR, &year) || !fg_text_drop_prefix(text, "-") ||
        !take_digits(text, 2, 12, &month) || !fg_text_drop_prefix(text, "-") ||
        !take_digits(text, 2, 31, &day) || year < 1970)
        return false;
    struct tm date = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    *midnight = timegm(&date) / DAY * FG_DAY;
    return month && date.tm_mday == day &&
           (fg_text_drop_prefix(text, "T") || fg_text_drop_prefix(text, " "));
}

static bool take_seconds(struct fg_text *text, int64_t *nanoseconds)
{
    int seconds, fraction = 0;
    if (!take_digits(text, 2, 59, &seconds))
        return false;
    size_t decimals = 0;
    if (fg_text_drop_prefix(text, ".") &&
        !take_digits(text, decimals = FG_MIN(text->length, MAX_DECIMALS), INT32_MAX, &fraction))
        return false;
    *nanoseconds = seconds * (int64_t)FG_SECOND +
                   fraction * (int64_t)fg_power_of_ten(MAX_DECIMALS - (unsigned)decimals);
    return true;
}

bool fg_clock_time_parse(const char *text, struct fg_clock_time *time)
{
    struct fg_text rest = fg_text_of(text);
    bool has_date = strchr(text, '-');
    int64_t midnight = 0, nanoseconds = 0;
    int hour, minute;
    if ((has_date && !take_date(&rest, &midnight)) ||
        !(take_digits(&rest, 2, 23, &hour) || take_digits(&rest, 1, 9, &hour)) ||
        !fg_text_drop_prefix(&rest, ":") || !take_digits(&rest, 2, 59, &minute) ||
        (fg_text_drop_prefix(&rest, ":") && !take_seconds(&rest, &nanoseconds)))
        return false;
    *time = (struct fg_clock_time){
        .local = midnight + (hour * HOUR + minute * MINUTE) * (int64_t)FG_SECOND + nanoseconds,
        .given = true,
        .has_date = has_date,
    };
    return !rest.length;
}

int32_t fg_time_zone_parse(struct fg_text text)
{
    bool is_behind = fg_text_drop_prefix(&text, "UTC-");
    int hours, minutes;
    if (!(is_behind || fg_text_drop_prefix(&text, "UTC+")) || !take_digits(&text, 2, 23, &hours) ||
        !fg_text_drop_prefix(&text, ":") || !take_digits(&text, 2, 59, &minutes))
        return 0;
    return (is_behind ? -1 : 1) * (hours * HOUR + minutes * MINUTE);
}
