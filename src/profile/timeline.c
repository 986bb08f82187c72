#include "profile/timeline.h"

#include <math.h>

enum { SHORTEST_BUCKET = 1000 * 1000, FEWEST_BUCKETS = 100, RECENT_SUMS = 1 << 16 };

void fg_profile_add_moment(struct fg_profile *profile, uint64_t time, fg_stack_id stack,
                           uint64_t weight)
{
    fg_vector_push(&profile->timeline, (struct fg_moment){time, weight, stack, 1});
}

static int compare_places(const void *left, const void *right, void *context)
{
    const struct fg_moment *moments = context;
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    return moments[a].time != moments[b].time ? FG_COMPARE(moments[a].time, moments[b].time)
                                              : FG_COMPARE(a, b);
}

void fg_profile_sort_timeline(struct fg_profile *profile)
{
    struct fg_moment *moments = profile->timeline.items;
    size_t count = profile->timeline.count, in_order = 1;
    while (in_order < count && moments[in_order - 1].time <= moments[in_order].time)
        in_order++;
    if (in_order >= count)
        return;
    size_t *places = FG_NEW(size_t, count);
    for (size_t i = 0; i < count; i++)
        places[i] = i;
    qsort_r(places, count, sizeof *places, compare_places, moments);
    profile->timeline.items = FG_NEW(struct fg_moment, profile->timeline.capacity = count);
    for (size_t i = 0; i < count; i++)
        profile->timeline.items[i] = moments[places[i]];
    free(places);
    free(moments);
}

void fg_profile_recount(struct fg_profile *profile)
{
    bool counted = profile->columns[FG_SAMPLES].total;
    fg_column_clear(&profile->columns[FG_WEIGHTS]);
    fg_column_clear(&profile->columns[FG_SAMPLES]);
    for (size_t i = 0; i < profile->timeline.count; i++) {
        struct fg_moment moment = profile->timeline.items[i];
        fg_column_add(&profile->columns[FG_WEIGHTS], moment.stack, moment.weight);
        fg_column_add(&profile->columns[FG_SAMPLES], moment.stack, counted ? moment.samples : 0);
    }
}

/* Twenty to a decade, as a latency map has rows. */
uint32_t fg_moment_class(const struct fg_profile *profile, struct fg_moment moment)
{
    return fg_profile_is_wait(profile, moment.stack)
               ? (uint32_t)(20 * log10(fg_moment_mean(moment) + 1))
               : 0;
}

uint64_t fg_profile_next_bucket(const struct fg_profile *profile, uint64_t bucket)
{
    if (!profile->timeline.count)
        return 0;
    uint64_t first = profile->timeline.items[0].time,
             last = fg_vector_last(&profile->timeline).time;
    uint64_t tenth = FG_MAX(bucket, SHORTEST_BUCKET / 10);
    return first < last && tenth <= (last - first) / FEWEST_BUCKETS / 10 ? 10 * tenth : 0;
}

/* Moments come nearly in time order, so the sum that one belongs to is a recent one. */
static void sum_moments(struct fg_profile *profile)
{
    struct fg_moment *moments = profile->timeline.items;
    size_t *recent = FG_NEW(size_t, RECENT_SUMS), kept = 0;
    for (size_t i = 0; i < profile->timeline.count; i++) {
        struct fg_moment moment = moments[i];
        moment.time -= moment.time % profile->origin.bucket;
        uint32_t class = fg_moment_class(profile, moment);
        size_t *place = &recent[fg_hash_pair(moment.stack, class) % RECENT_SUMS];
        struct fg_moment *sum = &moments[*place];
        if (*place < kept && sum->time == moment.time && sum->stack == moment.stack &&
            fg_moment_class(profile, *sum) == class &&
            sum->samples <= UINT32_MAX - moment.samples) {
            sum->weight += moment.weight;
            sum->samples += moment.samples;
        } else {
            moments[ *place = kept++] = moment;
        }
    }
    profile->timeline.count = kept;
    free(recent);
}

void fg_profile_thin_timeline(struct fg_profile *profile, size_t most)
{
    if (profile->origin.bucket)
        sum_moments(profile);
    for (uint64_t next; profile->timeline.count > most &&
                        (next = fg_profile_next_bucket(profile, profile->origin.bucket));) {
        profile->origin.bucket = next;
        sum_moments(profile);
    }
}
