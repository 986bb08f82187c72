#include "profile/call_thinning.h"

#include "profile/calls.h"
#include "profile/counts.h"

#include <math.h>

/* Each pass spares the slowest eighth of the calls, and must remove a sixteenth to be repeated. */
enum { SPARED_PART = 8, MIN_REMOVED_PART = 16 };

enum fate { KEPT, DOUBLED, DROPPED };

struct candidate {
    struct fg_call call;
    size_t index;
    uint32_t class;    /* of duration: twenty to a power of ten, like the rows of a latency map */
    fg_stack_id stack; /* of one of its timed samples */
};

static int by_duration(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    int order = FG_COMPARE(a->call.duration, b->call.duration);
    return order ? order : FG_COMPARE(a->index, b->index);
}

static int by_total_duration(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    int order = FG_COMPARE((double)a->call.duration * a->call.count,
                           (double)b->call.duration * b->call.count);
    return order ? order : FG_COMPARE(a->index, b->index);
}

/* Two calls may be paired if this is 0. */
static int compare_groups(const struct candidate *a, const struct candidate *b)
{
    if (a->call.function != b->call.function)
        return FG_COMPARE(a->call.function, b->call.function);
    return a->class != b->class ? FG_COMPARE(a->class, b->class)
                                : FG_COMPARE(a->call.count, b->call.count);
}

static int by_likeness(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    int order = compare_groups(a, b);
    order = order ? order : FG_COMPARE(a->stack, b->stack);
    return order ? order : FG_COMPARE(a->index, b->index);
}

/* Calls that already stand for many are spared too, so that the start of a long recording does not
 * become much sparser than its end. Returns the number of candidates. */
static size_t list_candidates(const struct fg_profile *profile, struct candidate *candidates)
{
    size_t count = profile->calls.count;
    for (size_t i = 0; i < count; i++) {
        struct fg_call call = profile->calls.items[i];
        candidates[i] = (struct candidate){
            .call = call, .index = i, .class = (uint32_t)(20 * log10((double)call.duration + 1))};
    }
    for (size_t i = 0; i < profile->timeline.count; i++) {
        size_t call = fg_profile_find_call(profile, profile->timeline.items[i].time);
        if (call != FG_NO_CALL)
            candidates[call].stack = profile->timeline.items[i].stack;
    }
    qsort(candidates, count, sizeof *candidates, by_duration);
    count -= (count + SPARED_PART - 1) / SPARED_PART;
    qsort(candidates, count, sizeof *candidates, by_total_duration);
    count -= count / 4;
    qsort(candidates, count, sizeof *candidates, by_likeness);
    return count;
}

/* A hash picks which of a pair stays, since always the first would follow the program's rhythm. */
static uint8_t *choose_fates(const struct fg_profile *profile)
{
    struct candidate *candidates = FG_NEW(struct candidate, profile->calls.count);
    size_t count = list_candidates(profile, candidates);
    uint8_t *fates = FG_NEW(uint8_t, profile->calls.count);
    for (size_t i = 0; i + 1 < count; i++) {
        const struct candidate *pair = &candidates[i];
        if (compare_groups(&pair[0], &pair[1]) || pair->call.count > UINT32_MAX / 2)
            continue;
        bool keeps_second = fg_hash_pair(pair[0].call.time, pair[1].call.time) >> 16 & 1;
        fates[pair[keeps_second].index] = DOUBLED;
        fates[pair[!keeps_second].index] = DROPPED;
        i++;
    }
    free(candidates);
    return fates;
}

static void apply_fates(struct fg_profile *profile, const uint8_t *fates)
{
    size_t kept = 0;
    for (size_t i = 0; i < profile->timeline.count; i++) {
        struct fg_timed_sample sample = profile->timeline.items[i];
        size_t call = fg_profile_find_call(profile, sample.time);
        enum fate fate = call == FG_NO_CALL ? KEPT : fates[call];
        if (fate == DOUBLED) {
            sample.weight *= 2;
            sample.samples = (uint32_t)FG_MIN(2 * (uint64_t)sample.samples, UINT32_MAX);
        }
        if (fate != DROPPED)
            profile->timeline.items[kept++] = sample;
    }
    profile->timeline.count = kept;
    kept = 0;
    for (size_t i = 0; i < profile->calls.count; i++) {
        struct fg_call call = profile->calls.items[i];
        call.count *= fates[i] == DOUBLED ? 2 : 1;
        if (fates[i] != DROPPED)
            profile->calls.items[kept++] = call;
    }
    profile->calls.count = kept;
}

static size_t size_of(const struct fg_profile *profile)
{
    return FG_MAX(profile->calls.count, profile->timeline.count);
}

void fg_profile_thin_calls(struct fg_profile *profile, size_t max_count)
{
    if (size_of(profile) <= max_count)
        return;
    fg_profile_sort_calls(profile);
    size_t size;
    do {
        size = size_of(profile);
        uint8_t *fates = choose_fates(profile);
        apply_fates(profile, fates);
        free(fates);
    } while (size_of(profile) > max_count && size_of(profile) < size - size / MIN_REMOVED_PART);
    fg_profile_recount(profile);
}
