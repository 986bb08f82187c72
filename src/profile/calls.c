#include "profile/calls.h"

#include "profile/counts.h"

static int by_time(const void *left, const void *right)
{
    return FG_COMPARE(((const struct fg_call *)left)->time, ((const struct fg_call *)right)->time);
}

void fg_profile_sort_calls(struct fg_profile *profile)
{
    for (size_t i = 1; i < profile->calls.count; i++) {
        if (profile->calls.items[i - 1].time > profile->calls.items[i].time) {
            fg_vector_sort(&profile->calls, by_time);
            return;
        }
    }
}

size_t fg_profile_find_call(const struct fg_profile *profile, uint64_t time)
{
    if (!profile->calls.count)
        return FG_NO_CALL;
    const struct fg_call *call = bsearch(&(struct fg_call){.time = time}, profile->calls.items,
                                         profile->calls.count, sizeof *call, by_time);
    return call ? (size_t)(call - profile->calls.items) : FG_NO_CALL;
}

enum { HAS_KEPT_SAMPLES = 1, HAS_DROPPED_SAMPLES = 2 };

/* Sorts the calls, and returns those flags for each. Without `targets` every sample is kept. */
static uint8_t *find_samples(struct fg_profile *profile, const fg_stack_id *targets)
{
    fg_profile_sort_calls(profile);
    uint8_t *found = FG_NEW(uint8_t, profile->calls.count);
    for (size_t i = 0; i < profile->timeline.count; i++) {
        struct fg_timed_sample sample = profile->timeline.items[i];
        size_t call = fg_profile_find_call(profile, sample.time);
        if (call != FG_NO_CALL)
            found[call] |= targets && targets[sample.stack] == FG_NO_STACK ? HAS_DROPPED_SAMPLES
                                                                           : HAS_KEPT_SAMPLES;
    }
    return found;
}

void fg_profile_keep_calls(struct fg_profile *profile,
                           bool (*keep)(struct fg_call call, bool is_sampled, const void *context),
                           const void *context)
{
    if (!profile->calls.count)
        return;
    uint8_t *found = find_samples(profile, NULL);
    size_t kept = 0;
    for (size_t i = 0; i < profile->calls.count; i++) {
        if (keep(profile->calls.items[i], found[i], context))
            profile->calls.items[kept++] = profile->calls.items[i];
    }
    free(found);
    profile->calls.count = kept;
    kept = 0;
    for (size_t i = 0; i < profile->timeline.count; i++) {
        if (fg_profile_find_call(profile, profile->timeline.items[i].time) != FG_NO_CALL)
            profile->timeline.items[kept++] = profile->timeline.items[i];
    }
    profile->timeline.count = kept;
    fg_profile_recount(profile);
}

void fg_profile_drop_calls_of_stacks(struct fg_profile *profile, const fg_stack_id *targets)
{
    bool drops_any = false;
    for (fg_stack_id id = 0; profile->calls.count && id < fg_profile_stack_count(profile); id++)
        drops_any |= targets[id] == FG_NO_STACK;
    if (!drops_any)
        return;
    uint8_t *found = find_samples(profile, targets);
    size_t kept = 0;
    for (size_t i = 0; i < profile->calls.count; i++) {
        if (found[i] != HAS_DROPPED_SAMPLES)
            profile->calls.items[kept++] = profile->calls.items[i];
    }
    profile->calls.count = kept;
    free(found);
}

void fg_profile_map_calls(struct fg_profile *profile, const fg_frame_id *replacements)
{
    for (size_t i = 0; i < profile->calls.count; i++) {
        fg_frame_id *function = &profile->calls.items[i].function;
        if (replacements[*function])
            *function = replacements[*function];
    }
}

void fg_profile_add_calls(struct fg_profile *profile, struct fg_profile *other)
{
    if (!other->calls.count)
        return;
    fg_profile_sort_calls(profile);
    fg_profile_sort_calls(other);
    uint64_t *times = FG_NEW(uint64_t, other->calls.count), next = 0;
    for (size_t i = 0; i < other->calls.count; i++) {
        next = FG_MAX(next, other->calls.items[i].time);
        while (fg_profile_find_call(profile, next) != FG_NO_CALL)
            next++;
        times[i] = next++;
    }
    for (size_t i = 0; i < other->timeline.count; i++) {
        size_t call = fg_profile_find_call(other, other->timeline.items[i].time);
        if (call != FG_NO_CALL)
            other->timeline.items[i].time = times[call];
    }
    for (size_t i = 0; i < other->calls.count; i++) {
        struct fg_call call = other->calls.items[i];
        call.time = times[i];
        call.function = fg_frames_import(&profile->frames, &other->frames, call.function);
        fg_vector_push(&profile->calls, call);
    }
    free(times);
}
