#include "collapse/format/dumps/histogram.h"

#include "base/number.h"

#include <math.h>

void fg_histogram_begin(struct fg_histogram *histogram, uint64_t key, const struct fg_clock *clock)
{
    if (!histogram->snapshots.count || fg_map_find(&histogram->keys, key) ||
        fg_vector_last(&histogram->snapshots).ticks != clock->ticks.count) {
        fg_vector_push(&histogram->snapshots, (struct fg_histogram_snapshot){clock->ticks.count});
        fg_map_free(&histogram->keys);
    }
    fg_map_at(&histogram->keys, key);
    histogram->max_keys = FG_MAX(histogram->max_keys, histogram->keys.entries.count);
}

bool fg_histogram_add(struct fg_histogram *histogram, struct fg_measurement bucket)
{
    if (!(bucket.value < bucket.limit) || (isinf(bucket.value) && isinf(bucket.limit)))
        return false;
    bucket.time = histogram->snapshots.count - 1;
    /* A heat map row needs finite bounds. */
    if (isinf(bucket.value))
        bucket.value = bucket.limit > 0 ? 0 : bucket.limit - 1;
    if (isinf(bucket.limit)) {
        bucket.limit = bucket.value + fmax(fabs(bucket.value), 1);
        histogram->beyond_range += bucket.count;
    }
    fg_vector_push(&histogram->buckets, bucket);
    fg_vector_last(&histogram->snapshots).total += bucket.count;
    return true;
}

/* Returns each snapshot's column, for the caller to free. A snapshot with no new tick before it,
 * such as the one printed at exit, goes in the next column. */
static uint64_t *find_columns(const struct fg_histogram *histogram, const struct fg_clock *clock,
                              uint64_t interval)
{
    const struct fg_histogram_snapshot *snapshots = histogram->snapshots.items;
    uint64_t *columns = FG_NEW(uint64_t, histogram->snapshots.count);
    uint64_t before_ticks = 0;
    for (size_t i = 0; i < histogram->snapshots.count; i++) {
        size_t ticks = snapshots[i].ticks;
        before_ticks += !ticks;
        if (ticks > (i ? snapshots[i - 1].ticks : 0))
            columns[i] = before_ticks + (clock->ticks.items[ticks - 1] + interval / 2) / interval;
        else if (i)
            columns[i] = columns[i - 1] + 1;
    }
    return columns;
}

static bool only_grows(const struct fg_histogram *histogram)
{
    enum { CONVINCING_COUNT = 6 };
    const struct fg_histogram_snapshot *snapshots = histogram->snapshots.items;
    size_t rises = 0;
    for (size_t i = 1; i < histogram->snapshots.count; i++) {
        if (snapshots[i].total < snapshots[i - 1].total)
            return false;
        rises += snapshots[i].total > snapshots[i - 1].total;
    }
    return rises >= CONVINCING_COUNT;
}

static void note_quality(const struct fg_histogram *histogram, const struct fg_clock *clock,
                         const struct fg_histogram_advice *advice, struct fg_profile *profile)
{
    if (histogram->max_keys > 1)
        fg_profile_note(profile, FG_HINT, "the histograms of up to %s keys are summed",
                        fg_number_grouped(histogram->max_keys).text);
    if (histogram->snapshots.count == 1)
        fg_profile_note(profile, FG_HINT, "the histogram was printed once, so it is one column; %s",
                        advice->repeat);
    else if (!clock->ticks.count)
        fg_profile_note(profile, FG_WARNING,
                        "the histograms have no times, and are drawn a second apart; %s",
                        advice->add_times);
    if (only_grows(histogram))
        fg_profile_note(profile, FG_WARNING, "the counts only ever grow, as running totals do; %s",
                        advice->clear);
    if (histogram->beyond_range)
        fg_profile_note(profile, FG_WARNING,
                        "%s value%s beyond the range of lhist(), and may be far above the top row; "
                        "raise its maximum",
                        fg_number_grouped(histogram->beyond_range).text,
                        histogram->beyond_range == 1 ? " is" : "s are");
}

bool fg_histogram_measure(const struct fg_histogram *histogram, const struct fg_clock *clock,
                          const struct fg_histogram_advice *advice, struct fg_profile *profile,
                          struct fg_error *error)
{
    uint64_t interval = fg_clock_interval(clock), total = 0;
    uint64_t *columns = find_columns(histogram, clock, interval);
    bool overflowed = false;
    for (size_t i = 0; i < histogram->buckets.count; i++) {
        struct fg_measurement bucket = histogram->buckets.items[i];
        uint64_t end;
        overflowed |= __builtin_mul_overflow(columns[bucket.time] + 1, interval, &end) ||
                      __builtin_add_overflow(total, bucket.count, &total);
        bucket.time = end - interval;
        profile->origin.duration = FG_MAX(profile->origin.duration, end);
        fg_vector_push(&profile->measurements, bucket);
    }
    free(columns);
    profile->origin.bucket = interval;
    note_quality(histogram, clock, advice, profile);
    if (overflowed)
        return fg_fail(error, "its counts or its times do not fit in 64 bits; draw a part of it");
    return total || fg_fail(error, "its histograms are empty; trace a busier or a longer run");
}

void fg_histogram_free(struct fg_histogram *histogram)
{
    free(histogram->buckets.items);
    free(histogram->snapshots.items);
    fg_map_free(&histogram->keys);
}
