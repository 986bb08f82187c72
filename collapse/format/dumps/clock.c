#include "collapse/format/dumps/clock.h"

#include <time.h>

#define DAY (FG_SECOND * 24 * 3600)

/* Finds text that is like `shape`, in which '0' stands for any digit. */
static const char *find_shape(struct fg_text line, const char *shape)
{
    size_t length = strlen(shape);
    for (size_t start = 0; start + length <= line.length; start++) {
        const char *at = line.data + start;
        size_t same = 0;
        while (same < length &&
               (shape[same] == '0' ? fg_is_digit(at[same]) : at[same] == shape[same]))
            same++;
        if (same == length)
            return at;
    }
    return NULL;
}

static bool starts_with_shape(struct fg_text line, const char *shape)
{
    line.length = FG_MIN(line.length, strlen(shape));
    return find_shape(line, shape);
}

bool fg_clock_is_time(struct fg_text line)
{
    fg_text_drop_prefix(&line, "[");
    return line.length <= strlen("00:00:00]") && starts_with_shape(line, "00:00:00");
}

bool fg_clock_is_instant(struct fg_text line)
{
    return starts_with_shape(line, "0000-00-00T00:00:00") && fg_text_ends(line, "Z") &&
           !fg_text_first(line, ' ');
}

static int number_at(const char *digits, size_t length)
{
    uint64_t number = 0;
    fg_text_to_decimal((struct fg_text){digits, length}, &number);
    return (int)number;
}

static bool parse_time(struct fg_text line, uint64_t *time)
{
    const char *clock = find_shape(line, "00:00:00"), *date = find_shape(line, "0000-00-00");
    if (!clock)
        return false;
    struct tm parts = {
        .tm_year = (date ? number_at(date, 4) : 1970) - 1900,
        .tm_mon = date ? number_at(date + 5, 2) - 1 : 0,
        .tm_mday = date ? number_at(date + 8, 2) : 1,
        .tm_hour = number_at(clock, 2),
        .tm_min = number_at(clock + 3, 2),
    };
    const char *end = clock + 8;
    if (fg_text_starts(fg_text_from(line, end), ".")) {
        while (++end < fg_text_end(line) && fg_is_digit(*end))
            ;
    }
    fg_text_to_fixed(fg_text_between(clock + 6, end), 9, time);
    *time += (uint64_t)timegm(&parts) * FG_SECOND;
    return true;
}

bool fg_clock_take(struct fg_clock *clock, struct fg_text line)
{
    uint64_t time, tick = 0;
    if (!parse_time(line, &time))
        return false;
    if (clock->ticks.count) {
        /* A large step back means that midnight passed. A small one counts as zero. */
        uint64_t step = time >= clock->last ? time - clock->last : 0, back = clock->last - time;
        if (time < clock->last && back > DAY / 2 && back < DAY)
            step = DAY - back;
        tick = fg_vector_last(&clock->ticks);
        tick += FG_MIN(step, INT64_MAX - tick);
    }
    clock->last = time;
    fg_vector_push(&clock->ticks, tick);
    return true;
}

static int compare_steps(const void *left, const void *right)
{
    return FG_COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

uint64_t fg_clock_interval(const struct fg_clock *clock)
{
    const uint64_t millisecond = FG_SECOND / 1000;
    FG_VECTOR(uint64_t) steps = {0};
    for (size_t i = 1; i < clock->ticks.count; i++)
        fg_vector_push(&steps, clock->ticks.items[i] - clock->ticks.items[i - 1]);
    fg_vector_sort(&steps, compare_steps);
    uint64_t median = steps.count ? steps.items[steps.count / 2] : 0;
    free(steps.items);
    uint64_t rounded = (median + millisecond / 2) / millisecond * millisecond;
    return rounded ? rounded : FG_SECOND;
}
