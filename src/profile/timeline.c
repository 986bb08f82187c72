#include "profile/timeline.h"

#include "profile/call_thinning.h"

#include <math.h>

enum { MIN_BUCKET = 1000 * 1000, MIN_BUCKETS = 100, RECENT_SUMS = 1 << 16 };

void fg_timeline_add(struct fg_profile *profile, uint64_t time, fg_stack_id stack, uint64_t weight)
{
    fg_vector_push(&profile->timeline, (struct fg_timed_sample){time, weight, stack, 1});
}

static int compare_by_time(const void *left, const void *right, void *context)
{
    const struct fg_timed_sample *samples = context;
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    return samples[a].time != samples[b].time ? FG_COMPARE(samples[a].time, samples[b].time)
                                              : FG_COMPARE(a, b);
}

struct fg_timed_sample *fg_timeline_sorted(const struct fg_profile *profile)
{
    struct fg_timed_sample *samples = profile->timeline.items;
    size_t count = profile->timeline.count, in_order = 1;
    while (in_order < count && samples[in_order - 1].time <= samples[in_order].time)
        in_order++;
    if (in_order >= count)
        return NULL;
    size_t *order = FG_NEW(size_t, count);
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, count, sizeof *order, compare_by_time, samples);
    struct fg_timed_sample *sorted = FG_NEW(struct fg_timed_sample, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = samples[order[i]];
    free(order);
    return sorted;
}

void fg_profile_sort_timeline(struct fg_profile *profile)
{
    struct fg_timed_sample *sorted = fg_timeline_sorted(profile);
    if (!sorted)
        return;
    free(profile->timeline.items);
    profile->timeline.items = sorted;
    profile->timeline.capacity = profile->timeline.count;
}

/* Twenty classes per power of ten, like the rows of a latency map. */
uint32_t fg_timed_sample_class(const struct fg_profile *profile, struct fg_timed_sample sample)
{
    return fg_profile_is_wait(profile, sample.stack)
               ? (uint32_t)(20 * log10(fg_timed_sample_mean(sample) + 1))
               : 0;
}

uint64_t fg_profile_next_bucket(const struct fg_profile *profile, uint64_t bucket)
{
    if (!profile->timeline.count || profile->calls.count)
        return 0;
    uint64_t first = profile->timeline.items[0].time,
             last = fg_vector_last(&profile->timeline).time;
    uint64_t tenth = FG_MAX(bucket, MIN_BUCKET / 10);
    return first < last && tenth <= (last - first) / MIN_BUCKETS / 10 ? 10 * tenth : 0;
}

/* Samples are nearly in time order, so a direct-mapped cache of recent sums finds most matches. */
static void sum_samples(struct fg_profile *profile)
{
    struct fg_timed_sample *samples = profile->timeline.items;
    size_t *recent = FG_NEW(size_t, RECENT_SUMS), kept = 0;
    for (size_t i = 0; i < profile->timeline.count; i++) {
        struct fg_timed_sample sample = samples[i];
        sample.time -= sample.time % profile->origin.bucket;
        sample.tid = 0;
        uint32_t class = fg_timed_sample_class(profile, sample);
        size_t *slot = &recent[fg_hash_pair(sample.stack, class) % RECENT_SUMS];
        struct fg_timed_sample *sum = &samples[*slot];
        if (*slot < kept && sum->time == sample.time && sum->stack == sample.stack &&
            fg_timed_sample_class(profile, *sum) == class &&
            sum->samples <= UINT32_MAX - sample.samples) {
            sum->weight += sample.weight;
            sum->samples += sample.samples;
        } else {
            *slot = kept++;
            samples[*slot] = sample;
        }
    }
    profile->timeline.count = kept;
    free(recent);
}

void fg_profile_thin_timeline(struct fg_profile *profile, size_t max_count)
{
    if (profile->calls.count) {
        fg_profile_thin_calls(profile, max_count);
        return;
    }
    if (profile->origin.bucket)
        sum_samples(profile);
    for (uint64_t next; profile->timeline.count > max_count &&
                        (next = fg_profile_next_bucket(profile, profile->origin.bucket));) {
        profile->origin.bucket = next;
        sum_samples(profile);
    }
}
