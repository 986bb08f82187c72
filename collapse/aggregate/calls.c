#include "collapse/aggregate/calls.h"

#include "symbol/unnamed.h"

enum { MAX_RECENT_CALLS = 1 << 18 };

struct part {
    uint64_t time; /* on the recording's clock */
    uint64_t weight, count;
    fg_stack_id stack;
};

struct parts {
    struct part *items;
    size_t count, capacity;
};

void fg_calls_hold(struct fg_calls *calls, const struct fg_event *sample, fg_stack_id stack,
                   uint64_t weight)
{
    union fg_value *slot = fg_map_at(&calls->held, (uint32_t)sample->tid);
    struct parts *parts = slot->pointer = slot->pointer ? slot->pointer : FG_NEW(struct parts, 1);
    fg_vector_push(parts, (struct part){sample->time, weight, sample->count, stack});
}

void fg_calls_forget(struct fg_calls *calls, int32_t tid)
{
    struct parts *parts = fg_map_remove(&calls->held, (uint32_t)tid).pointer;
    if (parts)
        free(parts->items);
    free(parts);
}

/* A call is known by the time at which it began. */
static uint64_t claim_time(struct fg_calls *calls, uint64_t time)
{
    if (calls->times.entries.count == MAX_RECENT_CALLS) {
        fg_map_free(&calls->times);
        calls->times = (struct fg_map){0};
    }
    while (fg_map_find(&calls->times, time))
        time++;
    fg_map_at(&calls->times, time);
    return time;
}

/* Older parts are of calls that were skipped, and the call stands for those too. */
static void add_parts(const struct fg_calls *calls, struct fg_sums *sums,
                      const struct fg_event *call, uint64_t time)
{
    const union fg_value *slot = fg_map_find(&calls->held, (uint32_t)call->tid);
    const struct parts *parts = slot ? slot->pointer : &(struct parts){0};
    for (size_t i = 0; i < parts->count; i++) {
        const struct part *part = &parts->items[i];
        if (part->time >= call->time - call->span.age)
            fg_sums_add(sums, part->stack, call->tid, time, part->weight * call->count,
                        part->count * call->count);
    }
}

void fg_calls_add(struct fg_calls *calls, struct fg_sums *sums, const struct fg_event *call,
                  fg_stack_id stack)
{
    struct fg_profile *profile = sums->profile;
    bool is_wall = sums->options->measure == FG_MEASURE_WALL;
    bool takes_parts = is_wall && !(call->traits & FG_IS_NESTED);
    uint64_t end = fg_sums_see_event(sums, call), time = end - FG_MIN(call->span.age, end);
    if (call->traits & FG_IS_DISK)
        stack = fg_stacks_child(
            &profile->stacks, stack,
            fg_frames_add(&profile->frames, FG_TEXT(FG_DISK), FG_TEXT(""), FG_KIND_KERNEL, 0));
    if (fg_window_holds(sums->options->window, time)) {
        time = claim_time(calls, time);
        stack = fg_stack_or_unknown(profile, stack);
        fg_vector_push(&profile->calls,
                       (struct fg_call){.time = time,
                                        .duration = call->span.length,
                                        .count = (uint32_t)call->count,
                                        .function = fg_stacks_get(&profile->stacks, stack).frame});
        if (takes_parts)
            add_parts(calls, sums, call, time);
        else if (!is_wall)
            fg_sums_add(sums, stack, call->tid, time, call->weight, call->count);
    }
    if (takes_parts)
        fg_calls_forget(calls, call->tid);
}

void fg_calls_free(struct fg_calls *calls)
{
    while (calls->held.entries.count)
        fg_calls_forget(calls, (int32_t)fg_vector_last(&calls->held.entries).key);
    fg_map_free(&calls->held);
    fg_map_free(&calls->times);
}
