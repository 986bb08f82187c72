#include "profile/join.h"

#include "base/number.h"
#include "profile/calls.h"

/* Files that were rotated can seem to overlap, or to be apart, by this much. */
enum { MAX_SEAM = 10 * 1000 * 1000 };

enum { MAX_DISTINCT_NOTES = 10 };

static uint64_t last_time(const struct fg_profile *profile)
{
    uint64_t last = 0;
    for (size_t i = 0; i < profile->timeline.count; i++)
        last = FG_MAX(last, profile->timeline.items[i].time);
    for (size_t i = 0; i < profile->calls.count; i++)
        last = FG_MAX(last, profile->calls.items[i].time);
    return last;
}

/* Where a time in some part's slot belongs. */
static uint64_t placed(const struct fg_join *join, uint64_t time)
{
    size_t low = 0, high = join->parts.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(join->parts.items[middle].slot <= time ? &low : &high) = middle;
    }
    return time - join->parts.items[low].slot + join->parts.items[low].place;
}

static int by_time(const void *left, const void *right, void *context)
{
    const uint64_t *times = context;
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    return times[a] != times[b] ? FG_COMPARE(times[a], times[b]) : FG_COMPARE(a, b);
}

/* Moves each time that is taken already to the next free nanosecond. */
static void make_unique(uint64_t *times, size_t count)
{
    size_t *order = FG_NEW(size_t, count);
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, count, sizeof *order, by_time, times);
    for (size_t i = 1; i < count; i++)
        times[order[i]] = FG_MAX(times[order[i]], times[order[i - 1]] + 1);
    free(order);
}

static void leave_slots(const struct fg_join *join, struct fg_profile *sum)
{
    fg_profile_sort_calls(sum);
    uint64_t *call_times = FG_NEW(uint64_t, sum->calls.count);
    for (size_t i = 0; i < sum->calls.count; i++)
        call_times[i] = placed(join, sum->calls.items[i].time);
    make_unique(call_times, sum->calls.count);
    for (size_t i = 0; i < sum->timeline.count; i++) {
        uint64_t *time = &sum->timeline.items[i].time;
        size_t call = fg_profile_find_call(sum, *time);
        *time = call == FG_NO_CALL ? placed(join, *time) : call_times[call];
    }
    for (size_t i = 0; i < sum->calls.count; i++)
        sum->calls.items[i].time = call_times[i];
    free(call_times);
}

static bool can_join(const struct fg_join *join, const struct fg_origin *sum,
                     const struct fg_origin *part)
{
    return part->start.epoch && part->host &&
           (!join->parts.count || (sum->host && !strcmp(sum->host, part->host)));
}

/* A day of files can have one warning a thousand times, each with other numbers. */
static void limit_notes(const struct fg_profile *sum, struct fg_profile *part)
{
    if (sum->notes.count < MAX_DISTINCT_NOTES)
        return;
    size_t count = part->notes.count;
    fg_profile_drop_similar_notes(part, sum);
    if (part->notes.count < count)
        fg_profile_note(part, FG_WARNING,
                        "more files have such notes, with other numbers; read fewer to see them");
}

void fg_join_add(struct fg_join *join, struct fg_profile *sum, struct fg_profile *part)
{
    if (join->is_abandoned)
        return;
    const struct fg_origin *origin = &part->origin;
    uint64_t slot = join->next_slot, begin = origin->start.epoch + origin->skipped;
    uint64_t last = last_time(part);
    if (!can_join(join, &sum->origin, origin) || last >= INT64_MAX - slot) {
        if (join->parts.count > 1)
            leave_slots(join, sum);
        join->parts.count = 0;
        join->is_abandoned = true;
        return;
    }
    fg_vector_push(&join->parts, (struct fg_join_part){.start = origin->start,
                                                       .begin = begin,
                                                       .end = begin + origin->duration,
                                                       .slot = slot});
    limit_notes(sum, part);
    join->next_slot += last + 1;
    for (size_t i = 0; i < part->timeline.count; i++)
        part->timeline.items[i].time += slot;
    for (size_t i = 0; i < part->calls.count; i++)
        part->calls.items[i].time += slot;
}

/* The timeline starts on a whole second, so that the columns of a heat map are the clock's. */
static struct fg_time_of_day earliest_start(const struct fg_join *join)
{
    struct fg_time_of_day start = join->parts.items[0].start;
    for (size_t i = 1; i < join->parts.count; i++) {
        if (join->parts.items[i].start.epoch < start.epoch)
            start = join->parts.items[i].start;
    }
    start.epoch -= start.epoch % FG_SECOND;
    return start;
}

static int by_begin(const void *left, const void *right)
{
    return FG_COMPARE(((const struct fg_join_part *)left)->begin,
                      ((const struct fg_join_part *)right)->begin);
}

/* Sorts the parts by time. */
static void describe_span(struct fg_join *join, struct fg_profile *sum)
{
    struct fg_origin *origin = &sum->origin;
    fg_vector_sort(&join->parts, by_begin);
    uint64_t begin = join->parts.items[0].begin, end = begin, overlap = 0, first_overlap = 0;
    for (size_t i = 0; i < join->parts.count; i++) {
        struct fg_join_part part = join->parts.items[i];
        if (FG_MIN(end, part.end) > part.begin + MAX_SEAM) {
            first_overlap = overlap ? first_overlap : part.begin;
            overlap += FG_MIN(end, part.end) - part.begin;
        }
        if (part.begin > end + MAX_SEAM)
            fg_vector_push(&origin->gaps, (struct fg_gap){.from = end - origin->start.epoch,
                                                          .to = part.begin - origin->start.epoch});
        end = FG_MAX(end, part.end);
    }
    origin->skipped = begin - origin->start.epoch;
    origin->duration = end - begin;
    origin->joined = true;
    if (overlap)
        fg_profile_note(sum, FG_WARNING,
                        "the files overlap by %s, first at %s; if they are snapshots of one "
                        "recording, that time counts twice, so give only one of them",
                        fg_number_duration((double)overlap).text,
                        fg_time_span(origin->start, first_overlap - origin->start.epoch, 0).text);
}

void fg_join_finish(struct fg_join *join, struct fg_profile *sum)
{
    if (join->parts.count > (join->has_others ? 0 : 1)) {
        sum->origin.start = earliest_start(join);
        for (size_t i = 0; i < join->parts.count; i++)
            join->parts.items[i].place = join->parts.items[i].start.epoch - sum->origin.start.epoch;
        leave_slots(join, sum);
        describe_span(join, sum);
    }
    free(join->parts.items);
    *join = (struct fg_join){0};
}
